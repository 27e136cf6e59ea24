import ast
import inspect
from pathlib import Path

from evenboard import _core


def assert_declared(owner, body):
    declared = {node.name: node for node in body if isinstance(node, ast.FunctionDef | ast.ClassDef)}
    public = {name for name in vars(owner) if name[0] != "_" and not name.isupper()}
    assert public == {name for name in declared if name[0] != "_"}
    for name in public:
        node, member = declared[name], getattr(owner, name)
        if isinstance(node, ast.ClassDef):
            assert_declared(member, node.body)
        elif callable(member):
            parameters = [argument.arg for argument in node.args.args + node.args.kwonlyargs]
            assert parameters == list(inspect.signature(member).parameters), name


def test_the_stub_has_the_extensions_names_and_parameters():
    assert_declared(_core, ast.parse(Path(_core.__file__).with_name("_core.pyi").read_text()).body)
