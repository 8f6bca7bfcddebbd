package clean

func hostOnly(x, y float32) float32 { return x*y + 1 }
