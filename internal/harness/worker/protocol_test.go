package worker

import (
	"bytes"
	"reflect"
	"strings"
	"testing"
)

// A frame is one line, and is found among whatever a launcher puts around it.
func FuzzFrames(f *testing.F) {
	f.Add("[0] ", "two\nlines "+frameMarker+"{}", "\r")
	f.Add(requestMarker+"{", "\x00", "}}")
	f.Add(frameMarker+`{"Reply":{"Status":7}}`, "", "")
	f.Fuzz(func(t *testing.T, before, detail, after string) {
		if _, ok := receive[frame]([]byte(before), frameMarker); ok && !strings.Contains(before, frameMarker) {
			t.Fatalf("%q is taken for a frame", before)
		}
		if strings.Contains(before, frameMarker) {
			return
		}
		sent := Reply{Verdict: Verdict{Fail, "value", strings.ToValidUTF8(detail, "")}}
		var line bytes.Buffer
		if err := send(&line, frameMarker, frame{Reply: &sent}); err != nil || strings.Count(line.String(), "\n") != 1 {
			t.Fatalf("%q, %v", &line, err)
		}
		got, ok := receive[frame]([]byte(before+strings.TrimSuffix(line.String(), "\n")+after), frameMarker)
		if !ok || !reflect.DeepEqual(*got.Reply, sent) {
			t.Fatalf("sent %+v, got %+v", sent, got.Reply)
		}
	})
}
