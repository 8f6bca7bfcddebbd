// A mock for libcuda.so.1. It keeps memory and validates every call, but executes no kernel.
#include <unistd.h>

#include "common.h"

// Configuration. Arrays are indexed by device.
int64_t device_count, init_result, driver_version = 13000, launch_microseconds, free_microseconds, memory_size = 1 << 30;
int64_t architecture[MAX_DEVICES] = {[0 ... MAX_DEVICES - 1] = 90};
int64_t has_watchdog[MAX_DEVICES], lacks_host_register[MAX_DEVICES];
int64_t sticky_error[MAX_DEVICES]; // if not 0, the result of every call in the device's context
_Atomic int64_t block_host_register, block_launch; // if 1, the next such call sets it to 2 and waits until it is 0

// Observations.
int64_t launch_count[MAX_DEVICES], allocated_bytes[MAX_DEVICES];
int64_t context_call_count, graph_launch_count, programmatic_edge_count, word_fill_count;
int64_t ptx_version; // of the last module, as 77 for 7.7
const char *last_ptx; // valid until that module is unloaded

enum { MEMORY, HOST_RANGE, MODULE, STREAM, EVENT, GRAPH, EXECUTABLE_GRAPH };
enum {
	INVALID_VALUE = 1, OUT_OF_MEMORY = 2, NOT_INITIALIZED = 3, NO_DEVICE = 100, INVALID_DEVICE = 101, INVALID_CONTEXT = 201,
	INVALID_PTX = 218, UNSUPPORTED_PTX_VERSION = 222, INVALID_HANDLE = 400, NOT_FOUND = 500, NOT_READY = 600,
	ALREADY_REGISTERED = 712, NOT_REGISTERED = 713, NOT_SUPPORTED = 801,
};
enum { NEW, PENDING, COMPLETE }; // states of an event
enum { DISABLE_TIMING = 2, MAX_STATIC_SHARED = 48 << 10, MAX_SHARED = 99 << 10 };

typedef struct { int device, is_retained; } context;
static context primary_contexts[MAX_DEVICES];
static __thread context *current;
static int is_initialized;

#define ENTER_DEVICE(device) \
	LOCK; \
	REQUIRE(is_initialized, NOT_INITIALIZED); \
	REQUIRE(device >= 0 && device < device_count, INVALID_DEVICE)

#define ENTER_CONTEXT \
	LOCK; \
	REQUIRE(current, INVALID_CONTEXT); \
	if (sticky_error[current->device]) return sticky_error[current->device]

#define REQUIRE_HANDLE(handle, kind) REQUIRE(is_live(handle, kind) && (handle)->device == current->device, INVALID_HANDLE)

static void wait_if_blocked(_Atomic int64_t *state) {
	if (*state)
		for (*state = 2; *state;) usleep(1000);
}

// find_range returns the object of this kind that contains all size bytes at address, or NULL.
static object *find_range(int kind, uint64_t address, size_t size) {
	for (object *o = live_objects; o; o = o->next)
		if (o->kind == kind && address >= (uint64_t)o->data && address + size <= (uint64_t)o->data + o->size) return o;
	return NULL;
}

static int is_device_memory(uint64_t address, size_t size) {
	object *o = find_range(MEMORY, address, size);
	return o && o->device == current->device;
}

static int is_accessible(uint64_t address, size_t size) { return is_device_memory(address, size) || find_range(HOST_RANGE, address, size); }

int cuInit(unsigned flags) {
	REQUIRE(flags == 0, INVALID_VALUE);
	int result = init_result ? init_result : device_count ? 0 : NO_DEVICE;
	is_initialized = result == 0;
	return result;
}

int cuDriverGetVersion(int *version) { return *version = driver_version, 0; }
int cuGetErrorString(int error, const char **text) { return *text = "the driver's description", 0; }

int cuDeviceGetCount(int *count) {
	REQUIRE(is_initialized, NOT_INITIALIZED);
	return *count = device_count, 0;
}

int cuDeviceGet(int *device, int ordinal) {
	ENTER_DEVICE(ordinal);
	return *device = ordinal, 0;
}

int cuDeviceGetName(char *name, int length, int device) {
	ENTER_DEVICE(device);
	return snprintf(name, length, "Mock GPU %d", device), 0;
}

#ifndef WITHOUT_UUID // drivers before CUDA 9.2 lack it
int cuDeviceGetUuid(char uuid[16], int device) {
	ENTER_DEVICE(device);
	for (int i = 0; i < 16; i++) uuid[i] = 16 * device + i;
	return 0;
}
#endif

int cuDeviceTotalMem_v2(size_t *size, int device) {
	ENTER_DEVICE(device);
	return *size = memory_size, 0;
}

int cuDeviceGetAttribute(int *value, int attribute, int device) {
	ENTER_DEVICE(device);
	switch (attribute) {
	case 1: return *value = 1024, 0;
	case 16: return *value = 40, 0;
	case 17: return *value = has_watchdog[device], 0;
	case 75: return *value = architecture[device] / 10, 0;
	case 76: return *value = architecture[device] % 10, 0;
	case 97: return *value = MAX_SHARED, 0;
	case 99: return *value = !lacks_host_register[device], 0;
	}
	return report_violation(__func__, "the mock knows the attribute", INVALID_VALUE);
}

int cuDevicePrimaryCtxRetain(context **result, int device) {
	ENTER_DEVICE(device);
	primary_contexts[device] = (context){device, 1};
	return *result = &primary_contexts[device], 0;
}

int cuCtxGetCurrent(context **result) {
	LOCK;
	context_call_count++;
	return *result = current, 0;
}

int cuCtxSetCurrent(context *c) {
	LOCK;
	context_call_count++;
	REQUIRE(!c || (c >= primary_contexts && c < primary_contexts + MAX_DEVICES && c->is_retained), INVALID_CONTEXT);
	return current = c, 0;
}

int cuMemAlloc_v2(uint64_t *address, size_t size) {
	ENTER_CONTEXT;
	REQUIRE(size > 0, INVALID_VALUE);
	if (allocated_bytes[current->device] + size > memory_size) return OUT_OF_MEMORY;
	allocated_bytes[current->device] += size;
	object *o = create_object(MEMORY, current->device);
	o->data = allocate_memory(size), o->size = size;
	return *address = (uint64_t)o->data, 0;
}

int cuMemFree_v2(uint64_t address) {
	if (free_microseconds) usleep(free_microseconds);
	ENTER_CONTEXT;
	object *o = find_range(MEMORY, address, 1);
	REQUIRE(o && (uint64_t)o->data == address && o->device == current->device, INVALID_VALUE);
	allocated_bytes[o->device] -= o->size;
	free(o->data);
	return destroy_object(o), 0;
}

int cuMemHostRegister_v2(char *start, size_t size, unsigned flags) {
	wait_if_blocked(&block_host_register);
	ENTER_CONTEXT;
	REQUIRE(!lacks_host_register[current->device], NOT_SUPPORTED);
	REQUIRE(start && size > 0 && flags < 16, INVALID_VALUE);
	for (object *o = live_objects; o; o = o->next)
		REQUIRE(o->kind != HOST_RANGE || start >= o->data + o->size || o->data >= start + size, ALREADY_REGISTERED);
	object *o = create_object(HOST_RANGE, current->device);
	o->data = start, o->size = size;
	return 0;
}

int cuMemHostUnregister(char *start) {
	ENTER_CONTEXT;
	object *o = find_range(HOST_RANGE, (uint64_t)start, 1);
	REQUIRE(o && o->data == start, NOT_REGISTERED);
	return destroy_object(o), 0;
}

int cuMemHostGetDevicePointer_v2(uint64_t *address, char *start, unsigned flags) {
	ENTER_CONTEXT;
	REQUIRE(flags == 0 && find_range(HOST_RANGE, (uint64_t)start, 1), INVALID_VALUE);
	return *address = (uint64_t)start, 0;
}

int cuMemcpyAsync(uint64_t dst, uint64_t src, size_t size, object *stream) {
	ENTER_CONTEXT;
	REQUIRE_HANDLE(stream, STREAM);
	REQUIRE(size > 0 && is_accessible(dst, size) && is_accessible(src, size), INVALID_VALUE);
	return memcpy((void *)dst, (void *)src, size), 0;
}

int cuMemsetD8Async(uint64_t dst, unsigned char value, size_t size, object *stream) {
	ENTER_CONTEXT;
	REQUIRE_HANDLE(stream, STREAM);
	REQUIRE(size > 0 && is_accessible(dst, size), INVALID_VALUE);
	return memset((void *)dst, value, size), 0;
}

int cuMemsetD32Async(uint64_t dst, uint32_t value, size_t count, object *stream) {
	ENTER_CONTEXT;
	REQUIRE_HANDLE(stream, STREAM);
	REQUIRE(count == 1 && dst % 4 == 0 && is_device_memory(dst, 4), INVALID_VALUE);
	return *(uint32_t *)dst = value, word_fill_count++, 0;
}

// get_max_ptx_version follows the PTX ISA's release history: CUDA 11.x has 7.x, 12.x about 8.x, and 13.x has 9.x.
static int get_max_ptx_version(void) { return 10 * (driver_version / 1000 - 4) + driver_version % 1000 / 10; }

int cuModuleLoadDataEx(object **module, const char *text, unsigned option_count, int *options, void **values) {
	ENTER_CONTEXT;
	REQUIRE(option_count == 2 && options[0] == 5 && options[1] == 6, INVALID_VALUE); // the error log and its size
	int major, minor, target;
	REQUIRE(sscanf(text, ".version %d.%d .target sm_%d", &major, &minor, &target) == 3, INVALID_PTX);
	REQUIRE(target <= architecture[current->device], INVALID_PTX);
	ptx_version = 10 * major + minor;
	if (ptx_version > get_max_ptx_version()) {
		snprintf(values[0], (size_t)values[1], "unsupported .version %d.%d", major, minor);
		return UNSUPPORTED_PTX_VERSION;
	}
	REQUIRE(ptx_version >= 77 || !strstr(text, "cvta.param"), INVALID_PTX);
	*module = create_object(MODULE, current->device);
	last_ptx = (*module)->data = strdup(text);
	(*module)->size = MAX_STATIC_SHARED; // size is the limit on dynamic shared memory
	return 0;
}

// A module has one function, whose handle is the module's.
int cuModuleGetFunction(object **function, object *module, const char *name) {
	ENTER_CONTEXT;
	REQUIRE_HANDLE(module, MODULE);
	const char *entry = strstr(module->data, ".entry ") + strlen(".entry ");
	REQUIRE(strncmp(entry, name, strlen(name)) == 0 && entry[strlen(name)] == '(', NOT_FOUND);
	return *function = module, 0;
}

int cuFuncSetAttribute(object *function, int attribute, int value) {
	ENTER_CONTEXT;
	REQUIRE_HANDLE(function, MODULE);
	REQUIRE(attribute == 8 && value <= MAX_SHARED, INVALID_VALUE);
	return function->size = value, 0;
}

int cuModuleUnload(object *module) {
	ENTER_CONTEXT;
	REQUIRE_HANDLE(module, MODULE);
	return free(module->data), destroy_object(module), 0;
}

typedef struct { object *function; unsigned grid[3], block[3], shared_size; void **parameters, **extra; } kernel_parameters;

static int check_kernel(const kernel_parameters *k) {
	REQUIRE_HANDLE(k->function, MODULE);
	REQUIRE(k->grid[0] > 0 && k->grid[0] <= INT32_MAX && k->grid[1] > 0 && k->grid[1] <= 65535 && k->grid[2] > 0 && k->grid[2] <= 65535, INVALID_VALUE);
	uint64_t block_size = (uint64_t)k->block[0] * k->block[1] * k->block[2];
	REQUIRE(block_size > 0 && block_size <= 1024 && k->block[2] <= 64 && k->shared_size <= k->function->size, INVALID_VALUE);
	REQUIRE(k->parameters && !k->extra && is_device_memory(*(uint64_t *)k->parameters[0], 24), INVALID_VALUE);
	return 0;
}

// run_kernel does what a kernel's prologue does with abi.PTXStatus and abi.PTXReport.
static int run_kernel(uint64_t *status, uint64_t *report, uint64_t position) {
	REQUIRE(is_device_memory((uint64_t)status, 20) && find_range(HOST_RANGE, (uint64_t)report, 16), INVALID_VALUE);
	if (position >= status[0]) return 0;
	if ((uint32_t)status[1] == 0) status[0] = report[0] = position, report[1] = UINT32_MAX;
	else launch_count[current->device]++;
	return 0;
}

int cuLaunchKernel(object *function, unsigned grid_x, unsigned grid_y, unsigned grid_z, unsigned block_x, unsigned block_y,
		unsigned block_z, unsigned shared_size, object *stream, void **parameters, void **extra) {
	if (launch_microseconds) usleep(launch_microseconds);
	wait_if_blocked(&block_launch);
	ENTER_CONTEXT;
	REQUIRE_HANDLE(stream, STREAM);
	int result = check_kernel(&(kernel_parameters){function, {grid_x, grid_y, grid_z}, {block_x, block_y, block_z}, shared_size, parameters, extra});
	uint64_t *header = parameters[0];
	return result ? result : run_kernel((uint64_t *)header[0], (uint64_t *)header[1], header[2]);
}

#ifndef WITHOUT_GRAPHS
typedef struct { unsigned grid[3], block[3], shared_size; object *stream; const int *attributes; unsigned attribute_count; } launch_config;

int cuLaunchKernelEx(const launch_config *c, object *function, void **parameters, void **extra) {
	REQUIRE(c->attribute_count == 1 && c->attributes[0] == 6 && c->attributes[2] == 1 && strstr(function->data, "griddepcontrol.wait"), INVALID_VALUE);
	return cuLaunchKernel(function, c->grid[0], c->grid[1], c->grid[2], c->block[0], c->block[1], c->block[2], c->shared_size, c->stream, parameters, extra);
}

// A node's data is its parameters, or a kernel's abi.PTXHeader. A graph's is its nodes, which run in the order of their creation.
enum { KERNEL_NODE, MEMCPY_NODE, MEMSET_NODE, MAX_NODES = 64 };
typedef struct { int kind, has_wait; uint64_t words[25]; } node;

int cuGraphCreate(object **graph, unsigned flags) {
	ENTER_CONTEXT;
	*graph = create_object(GRAPH, current->device);
	return (*graph)->data = calloc(MAX_NODES, sizeof(node)), 0;
}

static int add_node(node **result, object *graph, int kind, const void *words, size_t size) {
	REQUIRE_HANDLE(graph, GRAPH);
	REQUIRE(graph->size < MAX_NODES, INVALID_VALUE);
	*result = (node *)graph->data + graph->size++;
	return (*result)->kind = kind, memcpy((*result)->words, words, size), 0;
}

int cuGraphAddKernelNode(node **result, object *graph, void *dependencies, size_t count, const kernel_parameters *k) {
	ENTER_CONTEXT;
	int error = check_kernel(k) ?: add_node(result, graph, KERNEL_NODE, k->parameters[0], 24);
	if (!error) (*result)->has_wait = strstr(k->function->data, "griddepcontrol.wait") != NULL;
	return error;
}

// get_copy_address returns the address in one half of a CUDA_MEMCPY3D, or 0 if its memory type is wrong.
static uint64_t get_copy_address(const uint64_t *operand, size_t size) {
	if ((uint32_t)operand[4] == 1) return find_range(HOST_RANGE, operand[5], size) ? operand[5] : 0;
	return (uint32_t)operand[4] == 2 && is_device_memory(operand[6], size) ? operand[6] : 0;
}

int cuGraphAddMemcpyNode(node **result, object *graph, void *dependencies, size_t count, const uint64_t *copy, context *c) {
	ENTER_CONTEXT;
	REQUIRE(c == current && get_copy_address(copy, copy[22]) && get_copy_address(copy + 11, copy[22]) && copy[23] == 1 && copy[24] == 1, INVALID_VALUE);
	return add_node(result, graph, MEMCPY_NODE, copy, 200);
}

int cuGraphAddMemsetNode(node **result, object *graph, void *dependencies, size_t count, const uint64_t *fill, context *c) {
	ENTER_CONTEXT;
	REQUIRE(c == current && is_device_memory(fill[0], fill[3]) && fill[2] == 1ull << 32 && fill[4] == 1, INVALID_VALUE);
	return add_node(result, graph, MEMSET_NODE, fill, 40);
}

int cuGraphAddDependencies_v2(object *graph, node **from, node **to, const uint64_t *edge, size_t count) {
	ENTER_CONTEXT;
	REQUIRE_HANDLE(graph, GRAPH);
	REQUIRE(count == 1 && *from < *to, INVALID_VALUE);
	REQUIRE(*edge == 0 || (*edge == 0x10001 && (*from)->kind == KERNEL_NODE && (*to)->has_wait), INVALID_VALUE);
	return programmatic_edge_count += *edge != 0, 0;
}

int cuGraphInstantiateWithFlags(object **executable, object *graph, uint64_t flags) {
	ENTER_CONTEXT;
	REQUIRE_HANDLE(graph, GRAPH);
	*executable = create_object(EXECUTABLE_GRAPH, current->device);
	(*executable)->data = memcpy(malloc(MAX_NODES * sizeof(node)), graph->data, MAX_NODES * sizeof(node));
	return (*executable)->size = graph->size, 0;
}

int cuGraphLaunch(object *executable, object *stream) {
	wait_if_blocked(&block_launch);
	ENTER_CONTEXT;
	REQUIRE_HANDLE(executable, EXECUTABLE_GRAPH);
	REQUIRE_HANDLE(stream, STREAM);
	for (node *n = (node *)executable->data; n < (node *)executable->data + executable->size; n++) {
		uint64_t *w = n->words, *replay = (uint64_t *)w[0]; // of a kernel, an abi.PTXReplay
		if (n->kind == KERNEL_NODE) run_kernel((uint64_t *)replay[0], (uint64_t *)(replay[0] + replay[2]), replay[1] + w[2]);
		if (n->kind == MEMCPY_NODE) memcpy((void *)get_copy_address(w + 11, w[22]), (void *)get_copy_address(w, w[22]), w[22]);
		if (n->kind == MEMSET_NODE) memset((void *)w[0], 0, w[3]);
	}
	return graph_launch_count++, 0;
}

static int destroy_graph(object *graph, int kind) {
	ENTER_CONTEXT;
	REQUIRE_HANDLE(graph, kind);
	return free(graph->data), destroy_object(graph), 0;
}

int cuGraphDestroy(object *graph) { return destroy_graph(graph, GRAPH); }
int cuGraphExecDestroy(object *executable) { return destroy_graph(executable, EXECUTABLE_GRAPH); }
#endif

int cuStreamCreate(object **stream, unsigned flags) {
	ENTER_CONTEXT;
	REQUIRE(flags <= 1, INVALID_VALUE);
	return *stream = create_object(STREAM, current->device), 0;
}

int cuStreamDestroy_v2(object *stream) {
	ENTER_CONTEXT;
	REQUIRE_HANDLE(stream, STREAM);
	return destroy_object(stream), 0;
}

int cuEventCreate(object **event, unsigned flags) {
	ENTER_CONTEXT;
	REQUIRE(flags < 8, INVALID_VALUE);
	*event = create_object(EVENT, current->device);
	return (*event)->flags = flags, 0;
}

int cuEventRecord(object *event, object *stream) {
	ENTER_CONTEXT;
	REQUIRE_HANDLE(event, EVENT);
	REQUIRE_HANDLE(stream, STREAM);
	return event->state = PENDING, 0;
}

// An event completes after its first query.
int cuEventQuery(object *event) {
	ENTER_CONTEXT;
	REQUIRE_HANDLE(event, EVENT);
	return event->state == PENDING ? event->state = COMPLETE, NOT_READY : 0;
}

int cuEventElapsedTime(float *milliseconds, object *start, object *end) {
	ENTER_CONTEXT;
	REQUIRE_HANDLE(start, EVENT);
	REQUIRE_HANDLE(end, EVENT);
	REQUIRE(start->state != NEW && end->state != NEW && !((start->flags | end->flags) & DISABLE_TIMING), INVALID_HANDLE);
	return *milliseconds = 1.5f, 0;
}

int cuEventDestroy_v2(object *event) {
	ENTER_CONTEXT;
	REQUIRE_HANDLE(event, EVENT);
	return destroy_object(event), 0;
}
