"""Key names, and the bytes that an xterm sends for them."""

_SIMPLE = {"Enter": "\r", "Tab": "\t", "Escape": "\x1b", "Backspace": "\x7f", "Space": " "}
_CURSOR = {"Up": "A", "Down": "B", "Right": "C", "Left": "D", "End": "F", "Home": "H"}
_LOW_FUNCTION = {"F1": "P", "F2": "Q", "F3": "R", "F4": "S"}
_NUMBERED = {
    "Insert": 2,
    "Delete": 3,
    "PageUp": 5,
    "PageDown": 6,
    "F5": 15,
    "F6": 17,
    "F7": 18,
    "F8": 19,
    "F9": 20,
    "F10": 21,
    "F11": 23,
    "F12": 24,
}
_SHIFT, _ALT, _CTRL = 1, 2, 4
_MODIFIERS = {"shift": _SHIFT, "alt": _ALT, "ctrl": _CTRL}
_CONTROLS = {" ": "\0", "\x7f": "\b", "/": "\x1f", "?": "\x7f"}

KEY_NAMES = (*_SIMPLE, *_CURSOR, *_LOW_FUNCTION, *_NUMBERED)
_SPELLINGS = {name.lower(): name for name in KEY_NAMES} | {"esc": "Escape", "return": "Enter"}


def key_bytes(name: str) -> bytes | None:
    """The bytes for a key. None if the name is unknown, or a terminal cannot tell the combination from the bare key."""
    held = 0
    while (parts := name.partition("+"))[2] and parts[0].lower() in _MODIFIERS:
        held, name = held | _MODIFIERS[parts[0].lower()], parts[2]
    name = _SPELLINGS.get(name.lower(), name)
    modifier = f";{held + 1}" if held else ""
    if name in _NUMBERED:
        return f"\x1b[{_NUMBERED[name]}{modifier}~".encode()
    if final := _CURSOR.get(name) or _LOW_FUNCTION.get(name):
        lead = f"[1{modifier}" if held else "[" if name in _CURSOR else "O"
        return f"\x1b{lead}{final}".encode()
    if (name, held) == ("Tab", _SHIFT):
        return b"\x1b[Z"
    text = _character(_SIMPLE.get(name, name), held)
    return None if text is None else ("\x1b" + text if held & _ALT else text).encode(errors="replace")


def _character(key: str, held: int) -> str | None:
    if len(key) != 1 or (held & _SHIFT and (held & _CTRL or not key.isalpha())):
        return None
    if held & _CTRL:
        return chr(ord(key) & 0x1F) if "@" <= key <= "_" or "a" <= key <= "z" else _CONTROLS.get(key)
    return key.upper() if held & _SHIFT else key.lower() if held else key
