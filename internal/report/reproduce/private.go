package reproduce

import (
	"regexp"
	"slices"
	"strings"

	"github.com/hpcbench/hpcbench/internal/cpu/machine"
)

// A report is for strangers. It takes only text that is known to be harmless, and never what
// a library or a launcher has printed, which may name users, hosts, addresses and paths.

// publicName returns the case's name with its implementation, and not the user's label.
func (b *bug) publicName() string {
	target := b.group.Shrunk.Item.Target
	return strings.Replace(b.Case.Name(), "/impl="+target.Label, "/impl="+target.Impl.Name, 1)
}

// library names what failed.
func (b *bug) library() string {
	if b.Library.Version == "" {
		return b.group.Shrunk.Item.Target.Impl.Name
	}
	return b.Library.Version
}

// withheld stands for the value of a setting that may be private.
const withheld = "WITHHELD"

var (
	// harmlessValue matches a small number or a truth value.
	harmlessValue = regexp.MustCompile(`(?i)^(-?\d{1,9}[kmg]?|true|false|yes|no|on|off|auto)$`)
	// choiceName matches the variables whose values are words of the library's own.
	choiceName  = regexp.MustCompile(`(?i)(algorithm|_ADJUST_\w+|_MCA_osc|_SCHEDULE)$`)
	choiceValue = regexp.MustCompile(`^[\w,^:;-]+$`)
	// secretName matches those whose values tell who or where, even as numbers.
	secretName = regexp.MustCompile(`(?i)key|token|secret|passw|auth|user|[ug]id|job|vni|port\b|port_|addr|host`)
)

// publicSettings returns some variables, each as NAME=value, without the values that may be private.
func publicSettings(settings, harmless []string) []string {
	public := make([]string, len(settings))
	for i, setting := range settings {
		name, value, _ := strings.Cut(setting, "=")
		isWord := choiceName.MatchString(name) && choiceValue.MatchString(value)
		if !slices.Contains(harmless, setting) && (secretName.MatchString(name) || !isWord && !harmlessValue.MatchString(value)) {
			value = withheld
		}
		public[i] = name + "=" + value
	}
	return public
}

// userSettings returns the variables that the user has set for the library.
func (b *bug) userSettings() []string {
	impl := b.group.Shrunk.Item.Target.Impl
	return publicSettings(machine.Settings(impl.Distributed(), impl.GPU), machine.Tuning())
}

// ownLine matches a whole line that a program or a suite has written about a wrong value.
// The lines of two processes may be mixed, so it allows no path and no address.
var ownLine = regexp.MustCompile(`^[-+\pL\d_\[\](),.:;='×±… ]*, want [-+\pL\d_\[\](),.:;=×±… ]*$`)

// publicLines returns the first few such lines of a text that name none of some private words.
func publicLines(text string, private []string) (lines []string) {
	const most = 5
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		words := strings.FieldsFunc(line, func(r rune) bool { return strings.ContainsRune(" [](),.:;=", r) })
		names := slices.ContainsFunc(private, func(word string) bool { return slices.Contains(words, word) })
		if len(lines) < most && ownLine.MatchString(line) && !names {
			lines = append(lines, line)
		}
	}
	return lines
}
