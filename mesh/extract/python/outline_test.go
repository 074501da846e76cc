package python

import (
	"fmt"
	"strings"
	"testing"

	"github.com/meshcheck/meshcheck/mesh/extract/ir"
)

const models = `
State = Literal["on", "off"]
LIMIT = 20

class Size(str, Enum):
    SMALL = "s"
    LARGE = "l"

class Box(BaseModel):
    id: str = Field(..., alias="boxId")
    tags: Optional[List[str]] = None
    disk: "int | None"
    kind: ClassVar[str]

class Params(TypedDict, total=False):
    name: Required[Annotated[str, PropertyInfo(alias="boxName")]]
    env: dict[str, float]

class Image(BaseModel):
    value: bytes
    @model_serializer
    def encode(self): ...

class Client(base.Client):
    def __init__(self, key: str, *, timeout=5):
        self._key = key
        self.boxes = Boxes(self)
    @cached_property
    def files(self) -> Files: ...
    @classmethod
    async def connect(cls, id: str) -> "Client": ...
`

func TestOutline(t *testing.T) {
	want := `State ("on"|"off")
LIMIT any=20
Size ("s"|"l")
Box {BaseModel id@boxId:string tags@tags?:([string]|null) disk@disk:(integer|null) static kind:string}
Params {name@boxName:string env@env?:map[number]}
Image any
Client {Client private __init__:func(key:string timeout?:any any) files:Files static connect:func(id:string Client) private _key:string boxes:Boxes}
`
	var got strings.Builder
	for _, d := range Summarize([]byte(models)).Types {
		fmt.Fprintln(&got, d.Name, strings.TrimSuffix(spell(d.Type)+"="+d.Value, "="))
	}
	if got.String() != want {
		t.Errorf("got:\n%s\nwant:\n%s", &got, want)
	}
}

// A file that is cut off anywhere is summarised all the same, as one being edited must be.
func TestEveryPrefixIsSummarised(t *testing.T) {
	for end := range len(models) {
		file := Summarize([]byte(models[:end]))
		if end > 45 && file.Problem == nil && (len(file.Types) < 2 || file.Types[1].Value != "20") {
			t.Fatalf("cut at %d: lost a declaration, and reported no problem", end)
		}
	}
}

func spell(t *ir.Type) string {
	var args, members []string
	for _, arg := range t.Args {
		args = append(args, spell(arg))
	}
	marks := func(holds bool, mark string) string { return map[bool]string{true: mark}[holds] }
	for _, p := range t.Members {
		members = append(members, marks(p.Static, "static ")+marks(p.Private, "private ")+p.Name+marks(p.Wire != "", "@"+p.Wire)+marks(p.Optional, "?")+":"+spell(p.Type))
	}
	return map[ir.TypeForm]string{
		ir.AnyType: "any", ir.StringType: "string", ir.NumberType: "number", ir.IntegerType: "integer", ir.NullType: "null",
		ir.NamedType: t.Name, ir.LiteralType: `"` + t.Name + `"`,
		ir.ListType: "[" + strings.Join(args, "") + "]", ir.MapType: "map[" + strings.Join(args, "") + "]", ir.UnionType: "(" + strings.Join(args, "|") + ")",
		ir.ObjectType: "{" + strings.Join(append(args, members...), " ") + "}", ir.FuncType: "func(" + strings.Join(append(members, args...), " ") + ")",
	}[t.Form]
}
