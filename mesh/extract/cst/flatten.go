package cst

/*
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>

// The Go binding links tree-sitter but does not share its header, so this repeats the little of api.h that is used.
typedef struct { uint32_t context[4]; const void *id, *tree; } TSNode;
typedef struct { const void *tree, *id; uint32_t context[3]; } TSTreeCursor;
void ts_set_allocator(void *, void *, void *, void *);
void *ts_parser_new(void);
void ts_parser_delete(void *);
bool ts_parser_set_language(void *, const void *);
void *ts_parser_parse_string(void *, const void *, const char *, uint32_t);
void ts_tree_delete(void *);
TSNode ts_tree_root_node(const void *);
uint32_t ts_node_descendant_count(TSNode);
uint32_t ts_node_start_byte(TSNode);
uint32_t ts_node_end_byte(TSNode);
uint16_t ts_node_symbol(TSNode);
bool ts_node_has_error(TSNode);
TSTreeCursor ts_tree_cursor_new(TSNode);
void ts_tree_cursor_delete(TSTreeCursor *);
TSNode ts_tree_cursor_current_node(const TSTreeCursor *);
uint16_t ts_tree_cursor_current_field_id(const TSTreeCursor *);
bool ts_tree_cursor_goto_first_child(TSTreeCursor *);
bool ts_tree_cursor_goto_next_sibling(TSTreeCursor *);
bool ts_tree_cursor_goto_parent(TSTreeCursor *);

typedef struct { uint32_t start, end, kids; uint16_t kind, field; bool broken; } flat_node;

static flat_node *write_nodes(TSTreeCursor *cursor, flat_node *out, int room) {
	TSNode node = ts_tree_cursor_current_node(cursor);
	flat_node *self = out++;
	*self = (flat_node){ts_node_start_byte(node), ts_node_end_byte(node), 0, ts_node_symbol(node),
		ts_tree_cursor_current_field_id(cursor), room == 0 || ts_node_has_error(node)};
	if (room > 0 && ts_tree_cursor_goto_first_child(cursor)) {
		do {
			out = write_nodes(cursor, out, room - 1);
			self->kids++;
		} while (ts_tree_cursor_goto_next_sibling(cursor));
		ts_tree_cursor_goto_parent(cursor);
	}
	return out;
}

static flat_node *parse_flat(const void *language, _GoString_ text, int max_depth, size_t *count) {
	void *parser = ts_parser_new();
	void *tree = ts_parser_set_language(parser, language) ? ts_parser_parse_string(parser, NULL, _GoStringPtr(text), _GoStringLen(text)) : NULL;
	ts_parser_delete(parser);
	if (!tree) return NULL;
	TSTreeCursor cursor = ts_tree_cursor_new(ts_tree_root_node(tree));
	flat_node *nodes = malloc(ts_node_descendant_count(ts_tree_root_node(tree)) * sizeof *nodes);
	if (nodes) *count = write_nodes(&cursor, nodes, max_depth) - nodes;
	ts_tree_cursor_delete(&cursor);
	ts_tree_delete(tree);
	return nodes;
}
*/
import "C"

import (
	"errors"
	"unsafe"

	"github.com/meshcheck/meshcheck/mesh/extract/ir"
)

// The binding routes every malloc and free through Go. This gives them back to libc.
func init() { C.ts_set_allocator(nil, nil, nil, nil) }

// parse fills in the tree with one call into C; the binding would take six for each node.
func (t *Tree) parse(g *grammar, text, standIn string) error {
	var count C.size_t
	first := C.parse_flat(g.language, standIn, ir.MaxNesting, &count)
	if first == nil {
		return errors.New("the parser could not be started")
	}
	defer C.free(unsafe.Pointer(first))
	flat, nodes, kids := unsafe.Slice(first, count), make([]Node, count), make([]*Node, count)
	next := 0
	var build func(depth int) *Node
	build = func(depth int) *Node {
		from, n := flat[next], &nodes[next]
		next++
		*n = Node{Kind: "ERROR", Named: true, Field: g.fields[from.field], Broken: bool(from.broken), Start: int(from.start), End: int(from.end)}
		if int(from.kind) < len(g.kinds) {
			n.Kind, n.Named = g.kinds[from.kind], g.named[from.kind]
		}
		n.Text, n.Kids, kids = text[n.Start:n.End], kids[:0:from.kids], kids[from.kids:]
		for range from.kids {
			if kid := build(depth + 1); kid.Kind != "comment" && kid.Kind != "line_continuation" {
				n.Kids, n.Broken = append(n.Kids, kid), n.Broken || kid.Broken
			}
		}
		if n.Broken && t.ErrorAt < 0 {
			t.ErrorAt, t.tooDeep = n.Start, depth == ir.MaxNesting
		}
		return n
	}
	t.Root = build(0)
	return nil
}
