package collective_test

import (
	"context"
	"fmt"
	"log"

	"github.com/lanes/lanes"
	"github.com/lanes/lanes/collective"
	"github.com/lanes/lanes/half"
)

// Start it with mpiexec -n 2. Each rank prints [1 20].
func Example() {
	config, err := collective.FromEnv()
	if err != nil {
		log.Fatal(err)
	}
	dev, err := config.Open("") // this rank's GPU, or else the host
	if err != nil {
		log.Fatal(err)
	}
	comm, err := collective.Join(context.Background(), dev, config)
	if err != nil {
		log.Fatal(err)
	}
	q := dev.Queue(context.Background())
	b := lanes.From(q, []float32{float32(comm.Rank()), 10})
	collective.AllReduce(q, comm, b, b, collective.Sum)
	fmt.Println(b.Read(q))
	if err := comm.Close(); err != nil {
		log.Fatal(err)
	}
}

func ExampleTypeName() {
	fmt.Println(collective.TypeName[uint8](), collective.TypeName[half.BFloat16]())
	// Output: uint8 bfloat16
}
