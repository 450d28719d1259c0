package samplesort

// shares divide some keys among ranks as evenly as can be. The longer shares come first.
type shares struct{ keys, ranks int }

// start returns the place of the first key of a rank's share.
func (s shares) start(rank int) int {
	return rank*(s.keys/s.ranks) + min(rank, s.keys%s.ranks)
}

// owner returns the rank whose share has a place.
func (s shares) owner(place int) int {
	each := s.keys / s.ranks
	longer := s.keys % s.ranks
	if place < s.start(longer) {
		return place / (each + 1)
	}
	return (place - longer) / each
}

// tolerance returns how many keys a cut may lie from the start of a share. An exact cut
// would cost more rounds of refinement than so small an imbalance does.
func (s shares) tolerance() int { return s.keys / s.ranks / 64 }
