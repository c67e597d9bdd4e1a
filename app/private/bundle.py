"""Cuts Panel's script down to what the channel's model imports: about a third of it.

This leans on the bundle's layout, one module after another under a hashed name. If an upgrade
changes that, no page connects.
"""

import re

_MODULE_START = re.compile(rb'\n(?="\w{10}": )')
_HASH = re.compile(rb'"(\w{10})"')


def channel_only(bundle: bytes) -> bytes:
    body, mark, index = bundle.rpartition(b"\n}, ")
    licence_and_loader, *sources = _MODULE_START.split(body)
    modules = {source[1:11]: source for source in sources}
    needed = re.findall(rb'"models/reactive_esm":"(\w{10})"', index)
    for name in needed:  # grows as imports are found
        imports = dict.fromkeys(_HASH.findall(modules[name]))
        needed += [other for other in imports if other in modules and other not in needed]
    kept = (source for name, source in modules.items() if name in needed)
    return b"\n".join([licence_and_loader, *kept]) + mark + index
