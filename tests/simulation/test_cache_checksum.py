"""A compiled function is cached under a name that changes with any source that it may call."""

from cardcore.simulation.kernel.primitives import compiled


def test_the_name_depends_on_every_folder_of_the_functions_package_tree(write):
    def name(root, changed):
        for other in ("search/networks/deep/b.py", "other/c.py"):
            write(f"{root}/bots/{other}", "x = 2" if other == changed else "x = 1")
        file = write(f"{root}/bots/search/lookahead/a.py", source := "def f(): return 1")
        scope = {"__package__": "bots.search.lookahead", "__name__": "bots.search.lookahead.a"}
        exec(compile(source, str(file.resolve()), "exec"), scope)
        return compiled(scope["f"]).py_func.__qualname__

    assert name("a", None) == name("b", "other/c.py") != name("c", "search/networks/deep/b.py")
