package transfer

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"strings"

	"github.com/hpcbench/hpcbench/datatype"
	"github.com/hpcbench/hpcbench/suites/internal/layout"
)

// mostPending bounds the axis pending.
const mostPending = 1 << 12

func (p params) validate() error {
	if err := cmp.Or(p.viewErr, p.validateCall(), p.validateMode(), p.validateMemory()); err != nil {
		return err
	}
	return p.validateLayout()
}

// validateCall refuses the values of axes that the call does not have.
func (p params) validateCall() error {
	family := p.call.family()
	hasRoot := p.call.rooted() || p.call == barrier || p.target == rootTarget
	switch {
	case family == pairFamily && p.ranks < 2:
		return fmt.Errorf("%s needs a second rank", p.call)
	case p.call == barrier && (p.n > 0 || p.layout != defaultLayout || p.mixed || p.large):
		return errors.New("a barrier has no data, so it takes n=0 and no layout, types or counts")
	case p.parts != evenParts && !p.call.varying():
		return errors.New("parts is for the v and w calls")
	case (p.inPlace || p.garbage) && !p.call.canBeInPlace():
		return errors.New("place and ignored are for the gathers, the scatters and the all-to-alls")
	case p.garbage && !p.inPlace && !p.call.rooted():
		return fmt.Errorf("%s ignores arguments only with place=in", p.call)
	case p.root > 0 && !hasRoot:
		return errors.New("root is for the collectives that have one, for barrier and for target=root")
	case p.root >= p.ranks:
		return fmt.Errorf("root %d is none of %d ranks", p.root, p.ranks)
	case p.pending > 1 && (family == pairFamily || p.call == barrier):
		return errors.New("pending is for the collectives that move data, and for one-sided calls")
	case p.pending > mostPending:
		return fmt.Errorf("the limit of pending is %d", mostPending)
	case family != oneSidedFamily && (p.sync != flushSync || p.created || p.target != partnerTarget):
		return errors.New("sync, flavor and target are for put, get and accumulate")
	case p.bottom && p.call != alltoallw:
		return errors.New("origin is for alltoallw; the suite Datatype has it for other calls")
	case p.replace && p.call != accumulate:
		return errors.New("op is for accumulate")
	}
	return nil
}

func (p params) validateMode() error {
	family := p.call.family()
	switch {
	case family == oneSidedFamily && p.mode != blocking:
		return errors.New("a one-sided call has no mode; sync says how it is completed")
	case family == pairFamily && p.mode == overlapped:
		return errors.New("mode=overlapped is for collectives")
	case family == pairFamily && p.call != pingpong && p.mode == nonblocking:
		return fmt.Errorf("the messages of %s are nonblocking by default", p.call)
	}
	return nil
}

func (p params) validateLayout() error {
	element := p.view.Element
	switch {
	case p.layout == defaultLayout && p.view.Size() != p.n:
		return errors.New("a sum takes bytes as 32-bit integers, so n must be a multiple of 4; op=replace takes any n")
	case p.layout == defaultLayout:
		return nil
	case element.Size() == 0 || element.Extent() <= 0:
		return errors.New("the layout must have data and a positive extent; the suite Datatype checks the other types")
	case strings.Contains(p.layout, datatype.Bool.String()):
		return errors.New("the layout must hold no bool, since the data is random bytes")
	}
	if p.call == accumulate {
		if err := p.validateOperands(); err != nil {
			return err
		}
	}
	// The blocks of a collective lie in one array, where they must not overlap either.
	array := p.view
	if p.call.family() == collectiveFamily && p.call != bcast {
		array.Count = p.mostElements()
	}
	if layout.IsNamed(p.layout) && element.Extent() >= element.TrueExtent() {
		return nil // The named layouts are sound, and some are too long to look through.
	}
	return array.Judgeable(true)
}

func (p params) validateOperands() error {
	number := p.number()
	if number.Kind() != datatype.KindBasic {
		return errors.New("accumulate needs a layout of one basic type")
	}
	if _, summable := adders[number]; p.sums() && !summable {
		return errors.New("a sum needs a layout of u32, u64 or f64")
	}
	return nil
}

// number returns the basic type of a layout that has only one, and a struct for any other.
func (p params) number() datatype.Type { return p.shape(denseShape).Element }

// mostElements bounds the layout's elements in an array that has a block for each rank, and gaps.
func (p params) mostElements() int {
	return int(min(float64(p.ranks)*float64(p.view.Count+1), math.MaxInt64/2))
}

// needsLargeCounts reports whether some rank may have a count or a displacement beyond a C int.
func (p params) needsLargeCounts() bool {
	most := float64(p.view.Count)
	if p.call.varying() {
		most = float64(p.mostElements())
	}
	if p.mixed {
		most *= float64(p.view.Element.Elements())
	}
	if p.call == alltoallw {
		most = float64(p.ranks) * (p.span() + areaAlignment) // Its displacements are in bytes.
	}
	return exceedsInt(most)
}

func exceedsInt(n float64) bool { return n > math.MaxInt32 }
