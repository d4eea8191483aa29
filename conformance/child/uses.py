"""What a stretch of code does with the module's names."""

# Calls that only look at their arguments.
SHOWING = frozenset({"print", "display", "pprint", "help", "len", "type", "plt", "sns", "ax"})
# Stands for any of a function's arguments.
ARGUMENT = "<argument>"
# Stands for the result of a call that is given no name.
RESULT = "<result>"


class Uses:
    """The names that a stretch of code uses, leaving out its own local ones."""

    def __init__(self) -> None:
        self.binds: set[str] = set()
        self.reads: set[str] = set()
        # Read other than as `name(...)` or `name.attribute`.
        self.bare: set[str] = set()
        self.calls: set[str] = set()
        # Changed in place: `name[i] = ...`, `name.attribute = ...`, `setattr(name, ...)`.
        self.changes: set[str] = set()
        # (name, method) of each `name.method(...)` that is called for its effect.
        self.orders: set[tuple[str, str]] = set()
        # (callee, argument, whether the call is made for its effect).
        self.handed: set[tuple[str, str, bool]] = set()
        # (a, b) where a may be b or a part of it.
        self.aliases: set[tuple[str, str]] = set()
        # (a, f, b) of each `a = f(b)`, and the names that a function returns, or parts of.
        self.results: set[tuple[str, str, str]] = set()
        self.returns: set[str] = set()
        # Attributes that are set to a named object, and those whose object is changed in place.
        self.kept: set[str] = set()
        self.altered: set[str] = set()
        self.attributes: set[tuple[str, str]] = set()
        # Attribute names, and strings that could be names or file names.
        self.words: set[str] = set()
        # The module that each imported name comes from, with a dot for each level up.
        self.imports: dict[str, str] = {}
        self.declared_global: set[str] = set()
        self.changes_argument = False
        self.imports_locally = False
        # The bodies of the functions defined here, which run later. Methods are under their
        # names, and everything else is under "".
        self.bodies: list[tuple[str, Uses]] = []


def as_body(inner: Uses, arguments: set[str]) -> Uses:
    """Return a function's uses as the enclosing scope sees them, its own functions included."""
    local = (inner.binds | arguments | {RESULT}) - inner.declared_global
    for _, nested in inner.bodies:
        merge(inner, nested, set())
    inner.bodies = []
    body = Uses()
    merge(body, inner, local)
    body.returns = {ARGUMENT if name in arguments else name for name in inner.returns} - local
    passed_on = {name for callee, name, effect in inner.handed if effect and callee not in SHOWING}
    changed = inner.changes | {name for name, _ in inner.orders} | passed_on
    body.changes_argument = bool(changed & (arguments - {"self"}))
    return body


def merge(outer: Uses, inner: Uses, local: set[str]) -> None:
    """Add the inner scope's uses to the outer one's, except those of its local names."""
    changed = {name for name, _ in inner.orders if name in local} | inner.changes
    while more := {b for a, b in inner.aliases if a in changed and a in local} - changed:
        changed |= more
    outer.changes |= inner.changes - local
    # Something held by the name changes, which for a library such as np.c_ is not the library.
    outer.orders.update((name, "") for name in changed - inner.changes - local)
    inner.changes |= changed & local
    for kind in ("binds", "reads", "bare", "calls"):
        getattr(outer, kind).update(getattr(inner, kind) - local)
    for kind in ("orders", "aliases", "attributes"):
        getattr(outer, kind).update(pair for pair in getattr(inner, kind) if pair[0] not in local)
    outer.handed.update(call for call in inner.handed if call[1] not in local)
    outer.words |= inner.words
    outer.kept |= inner.kept
    outer.altered |= inner.altered
    outer.imports_locally |= inner.imports_locally or bool(inner.imports)
    outer.bodies += inner.bodies
