// A mock for libOpenCL.so.1, with one platform of GPUs and the limits of AMD's runtime.
// It keeps memory and validates every call, but executes no kernel.
#include "common.h"

// Configuration. Arrays are indexed by device.
int64_t device_count;
int64_t single_config[MAX_DEVICES] = {[0 ... MAX_DEVICES - 1] = 0xbf}, double_config[MAX_DEVICES] = {[0 ... MAX_DEVICES - 1] = 0x3f};
int64_t gfx_version[MAX_DEVICES] = {[0 ... MAX_DEVICES - 1] = 0x942};
int64_t vendor_id = 0x1002;
int64_t is_kernel_running; // while it is set, no event completes, and releasing memory is a violation: NVIDIA's runtime would block
int64_t delay_writes; // while it is set, a write on a queue without profiling does not complete

// Observations. launches has, for each of the first launches, the first group and then the group count along each axis.
enum { MAX_LAUNCHES = 64 };
int64_t launch_count[MAX_DEVICES], launches[MAX_LAUNCHES][6];
int64_t launch_flags; // the first word of the last launch's abi.OpenCLStatus
int64_t queue_count, set_argument_count, flush_count, delayed_write_count;
int64_t mapped_read_count;   // reads into a mapped memory object
int64_t running_query_count; // queries of events while is_kernel_running is set
int64_t unflushed_count; // the commands of all queues that a runtime need not have started

enum { CONTEXT, QUEUE, MEMORY, PROGRAM, KERNEL, EVENT };
enum {
	INVALID_VALUE = -30, INVALID_PLATFORM = -32, INVALID_DEVICE = -33, INVALID_CONTEXT = -34, INVALID_QUEUE = -36, INVALID_HOST_PTR = -37,
	INVALID_MEMORY = -38, INVALID_BUILD_OPTIONS = -43, INVALID_PROGRAM = -44, INVALID_EXECUTABLE = -45, INVALID_KERNEL_NAME = -46,
	INVALID_KERNEL = -48, INVALID_ARG_INDEX = -49, INVALID_ARG_SIZE = -51, INVALID_KERNEL_ARGS = -52, INVALID_DIMENSION = -53,
	INVALID_GROUP_SIZE = -54, INVALID_WAIT_LIST = -57, INVALID_EVENT = -58, INVALID_BUFFER_SIZE = -61, INVALID_GLOBAL_SIZE = -63,
	NO_PLATFORM = -1001,
};
enum { PROFILING = 2, COPY_HOST_PTR = 32, CORRECTLY_ROUNDED_DIVIDE = 1 << 7, MAX_ALLOCATION = 1 << 28, MAX_PARAMETER_SIZE = 1024, MAX_GROUP_SIZE = 256 };

static char platform, devices[MAX_DEVICES]; // their addresses are the handles
static size_t event_count;

#define REQUIRE_DEVICE(device) REQUIRE(device >= devices && device < devices + device_count, INVALID_DEVICE)
#define REQUIRE_RANGE(memory, offset, length) \
	REQUIRE(is_live(memory, MEMORY), INVALID_MEMORY); \
	REQUIRE(memory->device == queue->device, INVALID_CONTEXT); \
	REQUIRE(length > 0 && offset + length <= memory->size, INVALID_VALUE)

// REQUIRE_FOR_CREATE is REQUIRE in a function that returns an object and stores its status in *result.
#define REQUIRE_FOR_CREATE(condition, error) \
	if ((*result = (condition) ? 0 : report_violation(__func__, #condition, error))) return NULL

#define EVENT_PARAMETERS uint32_t wait_count, object **wait_list, object **event
#define ENTER_QUEUE \
	LOCK; \
	REQUIRE(is_live(queue, QUEUE), INVALID_QUEUE); \
	REQUIRE(wait_count == 0 && !wait_list, INVALID_WAIT_LIST); \
	queue->state++, unflushed_count++; \
	if (event) (*event = create_object(EVENT, queue->device))->size = event_count++

#define QUERY_PARAMETERS uint32_t property, size_t capacity, void *value, size_t *size
#define RETURN_NUMBER(type, number) return copy_property(&(type){number}, sizeof(type), capacity, value, size)
#define RETURN_TEXT(text) return copy_property(text, strlen(text) + 1, capacity, value, size)

static int copy_property(const void *data, size_t length, size_t capacity, void *value, size_t *size) {
	REQUIRE(!value || capacity >= length, INVALID_VALUE);
	if (value) memcpy(value, data, length);
	if (size) *size = length;
	return 0;
}

static int release_object(object *o, int kind, int error) {
	LOCK;
	REQUIRE(is_live(o, kind), error);
	REQUIRE(kind != MEMORY || (!is_kernel_running && !o->state), error); // state counts its mappings
	if (kind == EVENT && o->flags-- > 0) return 0; // flags counts calls of clRetainEvent
	return free(o->data), destroy_object(o), 0;
}

int clReleaseCommandQueue(object *o) { return release_object(o, QUEUE, INVALID_QUEUE); }
int clReleaseMemObject(object *o) { return release_object(o, MEMORY, INVALID_MEMORY); }
int clReleaseProgram(object *o) { return release_object(o, PROGRAM, INVALID_PROGRAM); }
int clReleaseKernel(object *o) { return release_object(o, KERNEL, INVALID_KERNEL); }
int clReleaseEvent(object *o) { return release_object(o, EVENT, INVALID_EVENT); }

int clGetPlatformIDs(uint32_t capacity, char **platforms, uint32_t *count) {
	REQUIRE(capacity > 0 && platforms, INVALID_VALUE);
	*platforms = &platform, *count = device_count > 0;
	return *count ? 0 : NO_PLATFORM;
}

int clGetPlatformInfo(char *handle, QUERY_PARAMETERS) {
	REQUIRE(handle == &platform, INVALID_PLATFORM);
	REQUIRE(property == 0x902, INVALID_VALUE);
	RETURN_TEXT("AMD mock");
}

int clGetDeviceIDs(char *handle, uint64_t types, uint32_t capacity, char **result, uint32_t *count) {
	REQUIRE(handle == &platform, INVALID_PLATFORM);
	REQUIRE(types == 0xffffffff && capacity >= device_count, INVALID_VALUE);
	for (int i = 0; i < device_count; i++) result[i] = &devices[i];
	return *count = device_count, 0;
}

int clGetDeviceInfo(char *device, QUERY_PARAMETERS) {
	REQUIRE_DEVICE(device);
	char name[32];
	snprintf(name, sizeof name, "gfx%x", (int)gfx_version[device - devices]);
	switch (property) {
	case 0x1000: RETURN_NUMBER(uint64_t, 4); // CL_DEVICE_TYPE_GPU
	case 0x1001: RETURN_NUMBER(uint32_t, vendor_id);
	case 0x1002: RETURN_NUMBER(uint32_t, 60);
	case 0x1004: RETURN_NUMBER(size_t, MAX_GROUP_SIZE);
	case 0x100d: RETURN_NUMBER(uint32_t, 64);
	case 0x1010: RETURN_NUMBER(uint64_t, MAX_ALLOCATION);
	case 0x1017: RETURN_NUMBER(size_t, MAX_PARAMETER_SIZE);
	case 0x101b: RETURN_NUMBER(uint64_t, single_config[device - devices]);
	case 0x101f: RETURN_NUMBER(uint64_t, 8ull << 30);
	case 0x1023: RETURN_NUMBER(uint64_t, 64 << 10);
	case 0x1026: case 0x1028: RETURN_NUMBER(uint32_t, 1);
	case 0x102b: RETURN_TEXT(name);
	case 0x102d: RETURN_TEXT("1.0");
	case 0x102f: RETURN_TEXT("OpenCL 2.0 ");
	case 0x1030: RETURN_TEXT("cl_khr_int64_base_atomics cl_khr_int64_extended_atomics");
	case 0x1032: RETURN_NUMBER(uint64_t, double_config[device - devices]);
	}
	return INVALID_VALUE; // a property of another extension
}

object *clCreateContext(const intptr_t *properties, uint32_t count, char **list, void *callback, void *user_data, int *result) {
	LOCK;
	REQUIRE_FOR_CREATE(count == 1 && !callback && !user_data, INVALID_VALUE);
	REQUIRE_FOR_CREATE(*list >= devices && *list < devices + device_count, INVALID_DEVICE);
	object_count--; // lanes keeps a context until the process exits
	return create_object(CONTEXT, *list - devices);
}

// A queue's flags are its properties, and its state counts its unflushed commands.
object *clCreateCommandQueue(object *context, char *device, uint64_t properties, int *result) {
	LOCK;
	REQUIRE_FOR_CREATE(is_live(context, CONTEXT), INVALID_CONTEXT);
	REQUIRE_FOR_CREATE(device == &devices[context->device], INVALID_DEVICE);
	REQUIRE_FOR_CREATE(properties == 0 || properties == PROFILING, INVALID_VALUE); // in order
	object *queue = create_object(QUEUE, context->device);
	return queue_count++, queue->flags = properties, queue;
}

object *clCreateBuffer(object *context, uint64_t flags, size_t size, void *host, int *result) {
	LOCK;
	REQUIRE_FOR_CREATE(is_live(context, CONTEXT), INVALID_CONTEXT);
	REQUIRE_FOR_CREATE(size > 0 && size <= MAX_ALLOCATION, INVALID_BUFFER_SIZE);
	REQUIRE_FOR_CREATE(!host == !(flags & COPY_HOST_PTR), INVALID_HOST_PTR);
	object *memory = create_object(MEMORY, context->device);
	memory->data = allocate_memory(size), memory->size = size;
	if (host) memcpy(memory->data, host, size);
	return memory;
}

object *clCreateProgramWithSource(object *context, uint32_t count, const char **texts, const size_t *lengths, int *result) {
	LOCK;
	REQUIRE_FOR_CREATE(is_live(context, CONTEXT), INVALID_CONTEXT);
	REQUIRE_FOR_CREATE(count == 1 && !lengths, INVALID_VALUE);
	object *program = create_object(PROGRAM, context->device);
	return program->data = strdup(*texts), program;
}

int clBuildProgram(object *program, uint32_t count, char **list, const char *options, void *callback, void *user_data) {
	LOCK;
	REQUIRE(is_live(program, PROGRAM), INVALID_PROGRAM);
	REQUIRE(count == 0 && !list && !callback && !user_data, INVALID_VALUE);
	REQUIRE(single_config[program->device] & CORRECTLY_ROUNDED_DIVIDE || !strstr(options, "correctly-rounded"), INVALID_BUILD_OPTIONS);
	return program->state = 1, 0;
}

int clGetProgramBuildInfo(object *program, char *device, QUERY_PARAMETERS) {
	REQUIRE_DEVICE(device);
	RETURN_TEXT("the build log");
}

typedef struct {
	int64_t block[MAX_PARAMETER_SIZE / 8]; // starts with an abi.OpenCLHeader
	object *objects[32];                   // by parameter
} kernel_arguments;

// A kernel's size is its parameter count, flags has a bit for each that is set, and data is a kernel_arguments.
object *clCreateKernel(object *program, const char *name, int *result) {
	LOCK;
	REQUIRE_FOR_CREATE(is_live(program, PROGRAM) && program->state, INVALID_EXECUTABLE);
	const char *signature = strstr(program->data, "kernel void ") + strlen("kernel void ");
	REQUIRE_FOR_CREATE(strncmp(signature, name, strlen(name)) == 0 && signature[strlen(name)] == '(', INVALID_KERNEL_NAME);
	object *kernel = create_object(KERNEL, program->device);
	kernel->data = calloc(1, sizeof(kernel_arguments));
	for (kernel->size = 1; *signature != ')'; signature++) kernel->size += *signature == ',';
	return kernel;
}

int clSetKernelArg(object *kernel, uint32_t index, size_t size, const void *value) {
	LOCK;
	REQUIRE(is_live(kernel, KERNEL), INVALID_KERNEL);
	REQUIRE(index < kernel->size, INVALID_ARG_INDEX);
	if (index == 0 && size != sizeof(object *)) {
		REQUIRE(size + sizeof(object *) * (kernel->size - 1) <= MAX_PARAMETER_SIZE, INVALID_ARG_SIZE);
		memcpy(kernel->data, value, size);
	} else {
		REQUIRE(size == sizeof(object *), INVALID_ARG_SIZE);
		object *memory = *(object **)value;
		REQUIRE(!memory || (is_live(memory, MEMORY) && memory->device == kernel->device), INVALID_MEMORY);
		((kernel_arguments *)kernel->data)->objects[index] = memory;
	}
	return set_argument_count++, kernel->flags |= 1 << index, 0;
}

int clEnqueueNDRangeKernel(object *queue, object *kernel, uint32_t dimensions, const size_t *offset, const size_t *global,
		const size_t *local, EVENT_PARAMETERS) {
	ENTER_QUEUE;
	REQUIRE(is_live(kernel, KERNEL) && kernel->device == queue->device, INVALID_KERNEL);
	REQUIRE(kernel->flags == (1 << kernel->size) - 1, INVALID_KERNEL_ARGS);
	REQUIRE(dimensions == 3 && !offset, INVALID_DIMENSION);
	REQUIRE((double)global[0] * global[1] * global[2] <= UINT32_MAX, INVALID_GLOBAL_SIZE);
	REQUIRE(local[0] * local[1] * local[2] <= MAX_GROUP_SIZE, INVALID_GROUP_SIZE);
	const kernel_arguments *arguments = (kernel_arguments *)kernel->data;
	for (int i = 0; i < kernel->size; i++) REQUIRE(!arguments->objects[i] || is_live(arguments->objects[i], MEMORY), INVALID_MEMORY);
	launch_flags = *(int64_t *)arguments->objects[1]->data;
	const int64_t *first_group = arguments->block + 5;
	int64_t index = launch_count[queue->device]++;
	for (int axis = 0; axis < 3; axis++) {
		REQUIRE(global[axis] > 0 && local[axis] > 0 && global[axis] % local[axis] == 0, INVALID_GROUP_SIZE);
		if (index < MAX_LAUNCHES) launches[index][axis] = first_group[axis], launches[index][3 + axis] = global[axis] / local[axis];
	}
	return 0;
}

int clEnqueueReadBuffer(object *queue, object *memory, uint32_t blocking, size_t offset, size_t size, void *host, EVENT_PARAMETERS) {
	ENTER_QUEUE;
	REQUIRE_RANGE(memory, offset, size);
	for (object *o = live_objects; o; o = o->next)
		mapped_read_count += o->kind == MEMORY && o->state && (char *)host >= o->data && (char *)host + size <= o->data + o->size;
	return memcpy(host, memory->data + offset, size), 0;
}

void *clEnqueueMapBuffer(object *queue, object *memory, uint32_t blocking, uint64_t flags, size_t offset, size_t size, EVENT_PARAMETERS, int *result) {
	LOCK;
	REQUIRE_FOR_CREATE(is_live(queue, QUEUE), INVALID_QUEUE);
	REQUIRE_FOR_CREATE(is_live(memory, MEMORY) && memory->device == queue->device, INVALID_MEMORY);
	REQUIRE_FOR_CREATE(blocking && offset == 0 && size == memory->size && wait_count == 0 && !event, INVALID_VALUE);
	return memory->state++, memory->data;
}

int clEnqueueUnmapMemObject(object *queue, object *memory, void *address, EVENT_PARAMETERS) {
	ENTER_QUEUE;
	REQUIRE(is_live(memory, MEMORY) && memory->device == queue->device, INVALID_MEMORY);
	REQUIRE(memory->state > 0 && address == memory->data, INVALID_VALUE);
	return memory->state--, 0;
}

// The data of a delayed write's event.
typedef struct {
	char *dst;
	const void *src;
	size_t size;
} delayed_write;

int clEnqueueWriteBuffer(object *queue, object *memory, uint32_t blocking, size_t offset, size_t size, const void *host, EVENT_PARAMETERS) {
	ENTER_QUEUE;
	REQUIRE_RANGE(memory, offset, size);
	if (delay_writes && queue->flags != PROFILING) {
		REQUIRE(event, INVALID_VALUE);
		(*event)->data = malloc(sizeof(delayed_write));
		*(delayed_write *)(*event)->data = (delayed_write){memory->data + offset, host, size};
		return delayed_write_count++, 0;
	}
	return memcpy(memory->data + offset, host, size), 0;
}

int clEnqueueCopyBuffer(object *queue, object *src, object *dst, size_t src_offset, size_t dst_offset, size_t size, EVENT_PARAMETERS) {
	ENTER_QUEUE;
	REQUIRE_RANGE(src, src_offset, size);
	REQUIRE_RANGE(dst, dst_offset, size);
	return memcpy(dst->data + dst_offset, src->data + src_offset, size), 0;
}

int clEnqueueFillBuffer(object *queue, object *memory, const void *pattern, size_t pattern_size, size_t offset, size_t size, EVENT_PARAMETERS) {
	ENTER_QUEUE;
	REQUIRE_RANGE(memory, offset, size);
	REQUIRE(pattern_size > 0 && offset % pattern_size == 0 && size % pattern_size == 0, INVALID_VALUE);
	for (size_t i = 0; i < size; i += pattern_size) memcpy(memory->data + offset + i, pattern, pattern_size);
	return 0;
}

int clEnqueueMarkerWithWaitList(object *queue, EVENT_PARAMETERS) {
	ENTER_QUEUE;
	return 0;
}

int clFlush(object *queue) {
	LOCK;
	REQUIRE(is_live(queue, QUEUE), INVALID_QUEUE);
	return flush_count++, unflushed_count -= queue->state, queue->state = 0, 0;
}

// An event is CL_RUNNING at its first query and while its write is delayed, and CL_COMPLETE after that.
int clGetEventInfo(object *event, QUERY_PARAMETERS) {
	LOCK;
	REQUIRE(is_live(event, EVENT), INVALID_EVENT);
	REQUIRE(property == 0x11d3, INVALID_VALUE);
	running_query_count += is_kernel_running;
	if (is_kernel_running) RETURN_NUMBER(int32_t, 1);
	delayed_write *write = (delayed_write *)event->data;
	if (write && delay_writes) RETURN_NUMBER(int32_t, 1);
	if (write) memcpy(write->dst, write->src, write->size), free(write), event->data = NULL, delayed_write_count--;
	RETURN_NUMBER(int32_t, event->state++ == 0);
}

// The clock advances by 1.5 ms with each event that is created.
int clGetEventProfilingInfo(object *event, QUERY_PARAMETERS) {
	LOCK;
	REQUIRE(is_live(event, EVENT), INVALID_EVENT);
	REQUIRE(property == 0x1283, INVALID_VALUE);
	RETURN_NUMBER(uint64_t, (1ull << 40) + 1500000 * event->size);
}

int clRetainEvent(object *event) {
	LOCK;
	REQUIRE(is_live(event, EVENT), INVALID_EVENT);
	return event->flags++, 0;
}

int clWaitForEvents(uint32_t count, object **events) {
	LOCK;
	REQUIRE(count == 1 && is_live(*events, EVENT), INVALID_EVENT);
	return (*events)->state = 1, 0;
}
