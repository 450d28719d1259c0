package program

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/hpcbench/hpcbench/suites/internal/element"
)

// An Element is the type that a program calls element: a number, a complex number of C, or a
// struct of the numbers first and second.
type Element struct {
	Parts   []element.Number
	Complex bool
}

// ElementOf returns the element of a type, as C has it.
func ElementOf(t element.Type) Element {
	if t.IsComplex() {
		return Element{Parts: []element.Number{t.Number(), t.Number()}, Complex: true}
	}
	return Element{Parts: []element.Number{t.Number()}}
}

// IsStruct reports whether the element has members.
func (e Element) IsStruct() bool { return len(e.Parts) == 2 && !e.Complex }

// Type spells the type.
func (e Element) Type() string {
	switch {
	case e.Complex:
		return TypeOf(e.Parts[0]) + " complex"
	case e.IsStruct():
		return fmt.Sprintf("struct { %s first; %s second; }", TypeOf(e.Parts[0]), TypeOf(e.Parts[1]))
	}
	return TypeOf(e.Parts[0])
}

// Wide spells the widest floating-point type of the element's kind.
func (e Element) Wide() string {
	if e.Complex {
		return "long double complex"
	}
	return "long double"
}

// Abs names the function that gives the size of a value of that type.
func (e Element) Abs() string {
	if e.Complex {
		return "cabsl"
	}
	return "fabsl"
}

// TypeOf spells the type of a number. A logical is an integer, which can hold any bits.
func TypeOf(n element.Number) string {
	switch {
	case n == element.LongDouble:
		return "long double"
	case n == element.Float64:
		return "double"
	case n.Kind() == element.Floating:
		return "float"
	case n.Kind() == element.Signed:
		return fmt.Sprintf("int%d_t", 8*n.Width())
	}
	return fmt.Sprintf("uint%d_t", 8*n.Width())
}

// Literal spells an element with all its digits, for an initializer.
func (e Element) Literal(parts ...element.Value) string {
	first := literal(e.Parts[0], parts[0])
	if len(e.Parts) == 1 {
		return first
	}
	second := literal(e.Parts[1], parts[1])
	switch {
	case e.IsStruct():
		return "{" + first + ", " + second + "}"
	case strings.ContainsAny(first+second, "N("): // A product with I would mix the parts of a NaN or an infinity.
		return fmt.Sprintf("__builtin_complex((%s)%s, (%[1]s)%[3]s)", TypeOf(e.Parts[0]), first, second)
	}
	return Plus(first, second+" * I")
}

// Float spells a floating-point number of a format.
func Float(n element.Number, x float64) string { return literal(n, element.Float(x)) }

func literal(n element.Number, v element.Value) string {
	x := v.Real.Hi
	switch {
	case n.Kind() == element.Signed && v.Bits == 1<<63:
		return "INT64_MIN"
	case n.Kind() == element.Unsigned && v.Bits > math.MaxInt64:
		return n.Format(v) + "u"
	case n.Kind() != element.Floating:
		return n.Format(v)
	case math.IsNaN(x):
		return "NAN"
	case math.IsInf(x, 1):
		return "INFINITY"
	case math.IsInf(x, -1):
		return "-INFINITY"
	case n == element.LongDouble && v.Real.Lo != 0:
		return fmt.Sprintf("(%s)", Plus(fmt.Sprintf("%xL", x), fmt.Sprintf("%xL", v.Real.Lo)))
	case n.Width() > 4:
		return withPoint(strconv.FormatFloat(x, 'g', -1, 64))
	}
	return withPoint(strconv.FormatFloat(x, 'g', -1, 32)) + "f"
}

func withPoint(number string) string {
	if strings.ContainsAny(number, ".e") {
		return number
	}
	return number + ".0"
}

// GotWant spells the end of a format for printf, from within its quotes, and the arguments
// that show the variables got and want. Other arguments may come before those.
func (e Element) GotWant(others ...string) string {
	format, got := e.printed("got")
	_, want := e.printed("want")
	return fmt.Sprintf(`got %s, want %[1]s", %s`, format, strings.Join(append(others, got, want), ", "))
}

func (e Element) printed(name string) (format, arguments string) {
	if len(e.Parts) == 1 {
		return printed(e.Parts[0], name)
	}
	if e.Complex {
		digits := decimalDigits(e.Parts[0])
		return fmt.Sprintf("%%.%dLg%%+.%[1]dLgi", digits), fmt.Sprintf("creall(%s), cimagl(%[1]s)", name)
	}
	firstFormat, first := printed(e.Parts[0], name+".first")
	secondFormat, second := printed(e.Parts[1], name+".second")
	return "(" + firstFormat + ", " + secondFormat + ")", first + ", " + second
}

func printed(n element.Number, name string) (format, argument string) {
	switch {
	case n == element.LongDouble:
		return fmt.Sprintf("%%.%dLg", decimalDigits(n)), name
	case n.Kind() == element.Floating:
		return fmt.Sprintf("%%.%dg", decimalDigits(n)), "(double)" + name
	case n.Kind() == element.Signed:
		return "%ld", "(long)" + name
	}
	return "%lu", "(unsigned long)" + name
}

// decimalDigits returns how many tell any two numbers of a floating-point format apart.
func decimalDigits(n element.Number) int {
	return int(math.Ceil(float64(n.Digits())*math.Log10(2))) + 1
}

// Equal spells the condition that the variables got and want are equal, as two NaNs are too.
func (e Element) Equal() string {
	if !e.IsStruct() {
		return equal(e.Parts[0], "")
	}
	return fmt.Sprintf("(%s) && (%s)", equal(e.Parts[0], ".first"), equal(e.Parts[1], ".second"))
}

func equal(n element.Number, member string) string {
	if n.Kind() == element.Floating {
		return fmt.Sprintf("got%s == want%[1]s || (got%[1]s != got%[1]s && want%[1]s != want%[1]s)", member)
	}
	return fmt.Sprintf("got%s == want%[1]s", member)
}

// Combination spells the body of the function that applies an operator to a and then b.
// Its result has the type element, and integers wrap around.
func (e Element) Combination(operator string) string {
	if e.IsStruct() {
		return e.combinationOfStructs(operator)
	}
	a := "a"
	if e.Parts[0].Kind() != element.Floating {
		a = "(uint64_t)a"
	}
	return "return " + map[string]string{
		"sum": a + " + b", "prod": a + " * b", "complexproduct": "a * b",
		"min": "b < a ? b : a", "max": "b > a ? b : a",
		"minpositive": "a > 0 && b > 0 ? (b < a ? b : a) : (b > a ? b : a)",
		"land":        "a && b", "lor": "a || b", "lxor": "!a != !b",
		"band": "a & b", "bor": "a | b", "bxor": "a ^ b",
	}[operator] + ";"
}

func (e Element) combinationOfStructs(operator string) string {
	const tie = " || (b.first == a.first && b.second < a.second) ? b : a;"
	switch operator {
	case "minloc", "argmin":
		return "return b.first < a.first" + tie
	case "maxloc":
		return "return b.first > a.first" + tie
	case "sum":
		return "element sum = {a.first + b.first, a.second + b.second}; return sum;"
	case "complexproduct":
		return "element product = {a.first * b.first - a.second * b.second, a.first * b.second + a.second * b.first}; return product;"
	}
	// The pair (first, second) is the map from x to first·x + second.
	return "a.second = (uint64_t)b.first * a.second + b.second; a.first *= (uint64_t)b.first; return a;"
}

// Function spells a function of a head and a body, on one line if that is a short statement.
func Function(head, body string) string {
	line := head + " { " + body + " }"
	if len(line) <= width && strings.Count(body, ";") == 1 {
		return line
	}
	return head + " {\n" + strings.ReplaceAll(body, "; ", ";\n") + "\n}"
}
