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
typedef struct { uint32_t row, column; } TSPoint;
typedef struct { void *payload; const char *(*read)(void *, uint32_t, TSPoint, uint32_t *); int encoding; void *decode; } TSInput;
typedef struct { void *payload; uint32_t current_byte_offset; bool has_error; } TSParseState;
typedef struct { void *payload; bool (*progress_callback)(TSParseState *); } TSParseOptions;
void *ts_parser_parse_with_options(void *, const void *, TSInput, TSParseOptions);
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

static const char *read_text(void *text, uint32_t offset, TSPoint point, uint32_t *length) {
	_GoString_ *all = text;
	*length = offset < _GoStringLen(*all) ? _GoStringLen(*all) - offset : 0;
	return *length ? _GoStringPtr(*all) + offset : "";
}

// The bytes that a parse asks for measure its time as well as its memory, and are the same on each run. Recovery from
// errors copies all that it has skipped again and again, so a count of tokens would not bound it.
static __thread size_t requested;
static void *counted_malloc(size_t size) { requested += size; return malloc(size); }
static void *counted_calloc(size_t count, size_t size) { requested += count * size; return calloc(count, size); }
static void *counted_realloc(void *old, size_t size) { requested += size; return realloc(old, size); }
static void count_requests(void) { ts_set_allocator(counted_malloc, counted_calloc, counted_realloc, free); }

typedef struct { size_t bytes; uint32_t offset; bool is_spent; } budget;

static bool is_spent(TSParseState *state) {
	budget *allowed = state->payload;
	allowed->offset = state->current_byte_offset;
	return allowed->is_spent = requested > allowed->bytes;
}

static flat_node *parse_flat(const void *language, _GoString_ text, int max_depth, budget *allowed, size_t *count) {
	requested = 0;
	void *parser = ts_parser_new();
	void *tree = ts_parser_set_language(parser, language) ?
		ts_parser_parse_with_options(parser, NULL, (TSInput){&text, read_text}, (TSParseOptions){allowed, is_spent}) : NULL;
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

// maxRequested bounds what one parse may allocate in all. It is enough for about a million tokens.
const maxRequested = 160 << 20

// The binding routes every malloc and free through Go. This gives them back to libc.
func init() { C.count_requests() }

// parse fills in the tree with one call into C; the binding would take six for each node.
func (t *Tree) parse(g *grammar, text, standIn string) error {
	var count C.size_t
	allowed := C.budget{bytes: maxRequested}
	first := C.parse_flat(g.language, standIn, ir.MaxNesting, &allowed, &count)
	if allowed.is_spent {
		t.Root, t.ErrorAt, t.tooLong = &Node{Kind: "ERROR", Named: true, Broken: true}, int(allowed.offset), true
		return nil
	}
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
