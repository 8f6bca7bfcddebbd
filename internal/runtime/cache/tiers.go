package cache

import (
	"fmt"
	"hash/crc32"
	"os"
	"strconv"

	"github.com/lanes/lanes/internal/compiler/assumption"
	"github.com/lanes/lanes/internal/compiler/target"
)

// tier is a level of optimization. All tiers produce the same results and faults.
type tier int

const (
	tierBaseline    tier = iota // assumes only the Key
	tierGeneral                 // assumes the checks and magnitudes that launches have satisfied
	tierSpecialized             // also assumes the arguments that have not changed
)

var tiersByName = map[string]tier{"baseline": tierBaseline, "general": tierGeneral, "specialized": tierSpecialized, "": tierSpecialized}

// tierOptions holds the values of LANES_TIER and LANES_EAGER.
type tierOptions struct {
	maxTier       tier
	isEager       bool   // every launch waits for maxTier
	scheduleIndex uint64 // selects the schedule of an eager launch, with the kernel's name
}

func readTierOptions() (o tierOptions, err error) {
	name, eager := os.Getenv("LANES_TIER"), os.Getenv("LANES_EAGER")
	var isValid bool
	if o.maxTier, isValid = tiersByName[name]; !isValid {
		return o, fmt.Errorf("LANES_TIER=%q: expected baseline, general or specialized", name)
	}
	if o.isEager = eager != ""; o.isEager {
		if o.scheduleIndex, err = strconv.ParseUint(eager, 10, 64); err != nil {
			return o, fmt.Errorf("LANES_EAGER=%q: expected a non-negative integer, which selects a schedule", eager)
		}
	}
	return o, nil
}

func (o *tierOptions) getPrecision() assumption.Precision {
	if o.maxTier == tierSpecialized {
		return assumption.KeepConstants
	}
	return assumption.KeepBranches
}

// canOptimize reports whether p has tiers above the baseline.
func (c *Cache) canOptimize(p *Program) bool {
	return c.options.maxTier > tierBaseline && c.target.Backend != target.NoCode && p.key.VendorSource == "" && len(p.Prints) == 0
}

// needsEagerProgram reports whether a launch of p must wait for an optimized program.
func (c *Cache) needsEagerProgram(p *Program, itemCount int) bool {
	threshold := c.target.ProofThreshold
	return (c.options.isEager || threshold != 0 && itemCount >= threshold) && itemCount > 0 && c.canOptimize(p)
}

// computeEagerKey returns the key of the optimized program for a launch of p.
func (c *Cache) computeEagerKey(p *Program, arguments []byte, extent [3]int) Key {
	f := &p.profile
	f.mutex.Lock()
	defer f.mutex.Unlock()
	if assumed := p.evaluate(arguments, extent); f.eagerKey.Layout == nil {
		f.eagerKey = p.key
		precision := assumption.KeepChecks
		if c.options.isEager {
			schedules := c.listAllSchedules(p)
			f.eagerKey.Schedule, precision = schedules[(hashName(p.Name)+c.options.scheduleIndex)%uint64(len(schedules))], c.options.getPrecision()
		}
		f.eagerKey.Assumptions = assumed.Widen(&p.RangeProgram, precision).Encode(&p.RangeProgram)
	}
	return f.eagerKey
}

func hashName(name string) uint64 { return uint64(crc32.ChecksumIEEE([]byte(name))) }

func countItems(extent *[3]int) int { return extent[0] * extent[1] * extent[2] }
