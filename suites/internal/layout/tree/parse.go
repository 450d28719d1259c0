package tree

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/hpcbench/hpcbench/datatype"
)

// byName gives the tree, without arguments or children, that each name starts.
var byName = func() map[string]Tree {
	trees := map[string]Tree{}
	for _, basic := range datatype.Basics() {
		trees[basic.String()] = Basic(basic)
	}
	for kind := range parameters {
		trees[kind.String()] = Tree{Kind: kind}
	}
	return trees
}()

// Parse reads a tree, which must be a valid datatype within the limits.
func Parse(text string) (Tree, error) {
	if len(text) > maxSpelling {
		return Tree{}, fmt.Errorf("the tree is longer than %d characters, which is the limit", maxSpelling)
	}
	p := parser{nodes: strings.Split(text, ":")}
	t, err := p.tree()
	if err != nil {
		return Tree{}, err
	}
	if len(p.nodes) > 0 {
		return Tree{}, fmt.Errorf("%q follows the end of the tree", p.nodes[0])
	}
	return t, t.check()
}

// A parser holds the nodes that it has yet to read.
type parser struct{ nodes []string }

// tree reads one node, and then the trees of its old types.
func (p *parser) tree() (Tree, error) {
	if len(p.nodes) == 0 {
		return Tree{}, errors.New("a constructor lacks its old type")
	}
	t, err := parseNode(p.nodes[0])
	if err != nil {
		return Tree{}, err
	}
	p.nodes = p.nodes[1:]
	for range t.oldTypes() {
		child, err := p.tree()
		if err != nil {
			return Tree{}, err
		}
		t.Children = append(t.Children, child)
	}
	return t, nil
}

// oldTypes returns how many children the root must have.
func (t Tree) oldTypes() int {
	switch t.Kind {
	case datatype.KindBasic:
		return 0
	case datatype.KindStruct:
		return len(t.Args[0])
	default:
		return 1
	}
}

// parseNode reads a name with its arguments.
func parseNode(text string) (Tree, error) {
	words := strings.Split(text, "_")
	name := words[0]
	arguments := words[1:]
	t, known := byName[name]
	if !known {
		return Tree{}, fmt.Errorf("%q is no constructor or basic type", name)
	}
	if want := len(parameters[t.Kind]); len(arguments) != want {
		return Tree{}, fmt.Errorf("%s takes %d arguments, not %d", name, want, len(arguments))
	}
	for i, p := range parameters[t.Kind] {
		values, ok := p.parse(arguments[i])
		if !ok {
			return Tree{}, fmt.Errorf("bad argument %q of %s", arguments[i], name)
		}
		t.Args = append(t.Args, values)
	}
	return t, nil
}

// parse reads the numbers of an argument, each of which must fit its C type.
func (p parameter) parse(word string) (values []int, ok bool) {
	if word == "" {
		return nil, p.isList
	}
	bits := 32
	if p.inBytes {
		bits = strconv.IntSize
	}
	for digits := range strings.SplitSeq(word, "+") {
		n, err := strconv.ParseInt(digits, 10, bits)
		if err != nil {
			return nil, false
		}
		values = append(values, int(n))
	}
	return values, p.isList || len(values) == 1
}
