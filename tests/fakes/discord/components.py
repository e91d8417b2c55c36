"""Finding things in a tree of message or modal components."""

ROW, BUTTON, TEXT_INPUT, LABEL = 1, 2, 4, 18


def walk(components):
    for component in components:
        yield component
        yield from walk(component.get("components") or [])
        if "component" in component:
            yield from walk([component["component"]])


def of_type(kind, components):
    return [component for component in walk(components) if component["type"] == kind]
