package cuda

import (
	"errors"

	"github.com/hpcbench/hpcbench/native"
)

// ErrTaken is wrapped by the error of [Open] for a GPU that takes one process at a time, and has one.
var ErrTaken = errors.New("another process holds the GPU")

// Use makes the device's context current again, on a thread that has opened several.
func Use(d *Device) error { return cuCtxSetCurrent.Do(native.Int(d.context)) }

// OpenPeer opens another GPU beside d, whose context stays current. The two get direct access
// to each other's memory if the machine allows that. If not, the driver passes copies through the host.
func OpenPeer(d *Device, ordinal int) (*Device, error) {
	peer, err := Open(ordinal)
	if err != nil {
		return nil, errors.Join(err, Use(d))
	}
	if err := errors.Join(enableAccess(peer, d), enableAccess(d, peer)); err != nil {
		return nil, errors.Join(err, ClosePeer(d, peer))
	}
	return peer, nil
}

// enableAccess lets one device reach the memory of another, and leaves its context current.
func enableAccess(from, to *Device) error {
	if err := Use(from); err != nil {
		return err
	}
	var possible int32
	err := cuDeviceCanAccessPeer.Do(native.Ptr(&possible), native.Int(from.handle), native.Int(to.handle))
	if err != nil || possible == 0 {
		return err
	}
	err = cuCtxEnablePeerAccess.Do(native.Int(to.context), native.Int(0))
	if statusOf(err) == statusTooManyPeers { // Without NVSwitch a GPU has at most eight.
		return nil
	}
	return err
}

// ClosePeer closes what [OpenPeer] returned. The end of its context also ends the access to it.
func ClosePeer(d, peer *Device) error { return errors.Join(Use(peer), peer.Close(), Use(d)) }

// CopyToPeer returns the call that copies size bytes of d's memory to a peer's, on d's stream.
func CopyToPeer(peer *Device, to Ptr, d *Device, from Ptr, size int) native.Call {
	return cuMemcpyPeerAsync.Record(native.Int(to), native.Int(peer.context), native.Int(from), native.Int(d.context), native.Int(size), native.Int(d.Stream))
}
