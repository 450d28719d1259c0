package reproduce

import (
	"fmt"
	"maps"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"github.com/kballard/go-shellquote"

	"github.com/hpcbench/hpcbench/faults"
	"github.com/hpcbench/hpcbench/internal/cpu/machine"
	"github.com/hpcbench/hpcbench/internal/harness"
	"github.com/hpcbench/hpcbench/internal/report"
	"github.com/hpcbench/hpcbench/internal/report/document"
)

// heading returns the comment that opens the program.
func (b *bug) heading() string {
	lines := []string{b.headline(), strings.Join(b.commands(), " && ")}
	var text strings.Builder
	for _, line := range lines {
		// A backslash at the end would take the next line into the comment.
		text.WriteString("// " + strings.TrimRight(oneLine(line), `\ `) + "\n")
	}
	return text.String()
}

// commands returns those that build the program and run it, on any machine.
func (b *bug) commands() []string {
	run := []string{"./reproducer"}
	if b.Job.Ranks > 0 {
		run = []string{"mpiexec", "-n", strconv.Itoa(b.Job.Ranks), run[0]}
	}
	settings := b.neededSettings()
	if threads := b.threadSettings(); len(threads) > 0 {
		settings = append(settings, threads[0]) // Every library heeds the variable of OpenMP.
	}
	return []string{shellquote.Join(command(b.program.Anywhere, b.name+b.program.Extension, "reproducer")...), withSettings(settings, run...)}
}

// siteForcing returns what the site's own settings force on the case, or nil.
func (b *bug) siteForcing() *harness.Forcing {
	if f := b.group.Shrunk.Forcing; f != nil && f.Site {
		return f
	}
	return nil
}

// neededSettings returns the public variables under which the case failed. They include
// those of an algorithm that the site forces, since it may do so in a file.
func (b *bug) neededSettings() []string {
	settings := slices.DeleteFunc(b.userSettings(), func(setting string) bool { return strings.HasSuffix(setting, "="+withheld) })
	if f := b.siteForcing(); f != nil {
		settings = append(settings, f.Settings...)
	}
	slices.Sort(settings)
	return slices.Compact(settings)
}

// withSettings spells a command that runs with some variables.
func withSettings(settings []string, words ...string) string {
	if len(settings) > 0 {
		words = slices.Concat([]string{"env"}, settings, words)
	}
	return shellquote.Join(words...)
}

// mostInlined is the lines of the longest program that a page holds.
const mostInlined = 300

// page returns the report to paste upstream.
func (b *bug) page(version string) string {
	var page strings.Builder
	write := func(section document.Section) {
		_ = document.Document{section}.Markdown(&page) // A builder takes any text.
		page.WriteString("\n")
	}
	write(document.Section{Title: b.headline(), Text: b.summary()})
	if lines := b.evidence(); lines != nil {
		page.WriteString(fenced("", strings.Join(lines, "\n")))
	}
	write(document.Section{Title: "Environment", Minor: true, Notes: b.environment()})
	again := withSettings(b.neededSettings(), "hpcbench", "check", "--case", b.publicName(), "--seed", strconv.FormatUint(b.Seed, 10))
	if b.finding.verdict != noProgram {
		write(document.Section{Title: "To reproduce", Minor: true, Text: "The program prints what it got and what is right. It exits with 0 only if the library is right."})
		page.WriteString(fenced("sh", strings.Join(b.commands(), "\n")))
		if strings.Count(b.program.Source, "\n") <= mostInlined {
			page.WriteString(fenced(strings.TrimPrefix(b.program.Extension, "."), b.program.Source))
		} else {
			write(document.Section{Text: "The program is long: attach " + b.name + b.program.Extension + "."})
		}
	}
	write(document.Section{Text: "Found by hpcbench " + version + ":"})
	page.WriteString(fenced("sh", again))
	return strings.TrimSuffix(page.String(), "\n")
}

// summary says how sure the failure is.
func (b *bug) summary() string {
	var text string
	switch b.finding.verdict {
	case noProgram:
		text = "There is no stand-alone program for this failure, since " + b.finding.reason + "."
	case notRun:
		text = "The program below has not been run. Run it before you send this report."
	case notConfirmed:
		text = "NOT CONFIRMED: " + b.finding.reason + ". Please tell the maintainers of hpcbench, and not those of the library."
	case confirmed:
		text = "The stand-alone program below confirms the failure."
		if b.finding.output == "" {
			text = "The stand-alone program below confirms the failure: " + b.finding.reason + "."
		}
	}
	if f := b.siteForcing(); f != nil && f.Needs != "" {
		text = fmt.Sprintf("FOR THIS SITE'S ADMINISTRATORS, and not for the library's maintainers: the site forces the algorithm %s of %s, which needs %s. %s",
			f.Algorithm, f.Collective, f.Needs, text)
	}
	if b.group.Unrepeatable {
		text += " The case passed when it was run again alone."
	}
	if f := b.group.Fault; f != nil && f.Rule != "" {
		text += " " + f.Rule
	}
	if f := b.group.Fault; f != nil && f.Meets == faults.Disputed {
		text += " " + f.Note
	}
	if f := b.group.Fault; f != nil && f.Upstream != "" {
		text += " The fault has been reported before: " + f.Upstream
	}
	return text
}

// evidence returns the wrong values that the program printed, or else those that the check found.
func (b *bug) evidence() []string {
	hosts := append(b.group.Hosts(), machine.Host())
	for i, host := range hosts {
		hosts[i], _, _ = strings.Cut(host, ".")
	}
	if lines := publicLines(b.finding.output, hosts); lines != nil {
		return lines
	}
	return publicLines(b.Detail, hosts)
}

func (b *bug) environment() []string {
	notes := []string{"Library: " + b.library()}
	if b.Library.Kernel != "" {
		notes[0] += ", " + b.Library.Kernel
	}
	for _, key := range slices.Sorted(maps.Keys(b.Library.Facts)) {
		notes = append(notes, key+": "+b.Library.Facts[key])
	}
	notes = append(notes, fmt.Sprintf("System: %s/%s, %s", runtime.GOOS, runtime.GOARCH, machine.ComputeCPU()))
	if b.Case.OnAllDevices() {
		notes = append(notes, "The case ran on every GPU at once, and the program runs on one.")
	}
	if b.Job.Ranks > 0 {
		notes = append(notes, fmt.Sprintf("Job: %s on %s", report.Count(b.Job.Ranks, "rank"), report.Count(b.Job.Hosts, "host")))
	}
	if b.threadSettings() != nil {
		notes = append(notes, "Threads: "+strconv.Itoa(b.Threads))
	}
	if settings := b.userSettings(); len(settings) > 0 {
		notes = append(notes, "Settings: "+strings.Join(settings, " "))
	} else {
		notes = append(notes, "Settings: none in the environment")
	}
	if len(b.Settings) > 0 {
		notes = append(notes, "Forced algorithm, which the program sets: "+strings.Join(b.Settings, " "))
	}
	if f := b.siteForcing(); f != nil {
		notes = append(notes, "Algorithm that the site forces: "+strings.Join(f.Settings, " "))
	}
	return notes
}

// fenced returns a block of code that no text can end early.
func fenced(language, code string) string {
	fence := "```"
	for strings.Contains(code, fence) {
		fence += "`"
	}
	return fence + language + "\n" + strings.TrimSuffix(code, "\n") + "\n" + fence + "\n\n"
}

func oneLine(text string) string { return strings.ReplaceAll(report.Printable(text), "\n", " ") }
