package main

import (
	"embed"

	"github.com/lanes/lanes"
)

//go:embed kernel.go
var source embed.FS
var _ = lanes.Register(source)

type divide struct{ by float32 }

func (d divide) Apply(x float32) float32 { return x / d.by }
