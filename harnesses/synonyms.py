"""`tools: auto`: fits a call's name and arguments to the tools that a request offers."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from ..common.data import Data
from ..records.conversation import Call, Tool

Groups = Sequence[Sequence[str]]


def _groups(*lines: str) -> Groups:
    return tuple(tuple(line.split()) for line in lines)


_TOOLS = _groups(
    "bash shell run_command run_shell_command exec_command execute exec terminal run sh run_shell execute_command",
    "read read_file file_read cat view_file open_file readfile",
    "write write_file create_file file_write put_file save_file writefile new_file",
    "edit edit_file file_edit str_replace replace replace_in_file",
    "glob find_files find list_files file_search file_glob",
    "grep search ripgrep rg search_files grep_search content_search",
    "fetch web_fetch webfetch fetch_url",
    "task delegate agent subagent",
)
_ARGUMENTS = _groups(
    "path file_path filePath filename file target filepath target_file fname file_name",
    "content text contents body file_text data new_content file_content",
    "old_string old oldString old_str old_text oldText search find",
    "new_string new newString new_str new_text newText replace replacement",
    "command cmd script",
    "run_in_background background bg run_background is_background",
    "pattern query regex glob",
    "url uri href link",
    "prompt task instructions",
    "agent subagent_type agent_type agent_name subagent",
)


@dataclass(frozen=True)
class Synonyms:
    tools: Groups = _TOOLS
    arguments: Groups = _ARGUMENTS
    prefixes: Sequence[str] = ("tool_", "fn_", "do_", "builtin_")
    suffixes: Sequence[str] = ("_file", "_files", "_tool", "_cmd", "_command", "_op")

    def portable(self, operation: str, arguments: Mapping[str, Data], offered: Sequence[Tool]) -> Call:
        """Fits a portable call to the offered tools. Where nothing matches, the first name of each group is used."""
        renamed = {_group(key, self.arguments)[0]: value for key, value in arguments.items()}
        return self.fit(_group(operation, self.tools)[0], renamed, offered)

    def mcp(self, server: str, tool: str, arguments: dict[str, Data] | str, offered: Sequence[Tool]) -> Call:
        wanted = {_snake(name) for name in (f"mcp_{server}_{tool}", f"{server}_{tool}")}
        found = next((one for one in offered if _snake(f"{one.namespace or ''}_{one.name}") in wanted), None)
        found = found or next((one for one in offered if one.name == tool), Tool(f"mcp__{server}__{tool}"))
        return Call("", found.name, arguments, namespace=found.namespace)

    def fit(self, name: str, arguments: dict[str, Data] | str, offered: Sequence[Tool]) -> Call:
        tool = self._tool(name, offered)
        if tool is None:
            return Call("", name, arguments)
        if isinstance(arguments, dict):
            arguments = self._renamed(arguments, tool)
        return Call("", tool.name, arguments, namespace=tool.namespace)

    def read_as(self, operation: str, names: Sequence[str], call: Call) -> dict[str, Data]:
        """A call's arguments under these portable names. Empty unless its tool is one for that portable call."""
        given = call.arguments
        if not isinstance(given, dict) or not self._tool(_group(operation, self.tools)[0], [Tool(call.name)]):
            return {}
        return {name: given[key] for name in names for key in _group(name, self.arguments) if key in given}

    def _tool(self, name: str, offered: Sequence[Tool]) -> Tool | None:
        names = [name, *_group(name, self.tools)]
        for form in (str, _snake, self._stem):
            for candidate in names:
                if found := next((tool for tool in offered if form(tool.name) == form(candidate)), None):
                    return found
        return None

    def _stem(self, name: str) -> str:
        name = _snake(name)
        name = next((name.removeprefix(start) for start in self.prefixes if name.startswith(start)), name)
        return next((name.removesuffix(end) for end in self.suffixes if name.endswith(end)), name)

    def _renamed(self, arguments: dict[str, Data], tool: Tool) -> dict[str, Data]:
        properties = tool.parameters.get("properties")
        known = properties if isinstance(properties, dict) else {}
        renamed: dict[str, Data] = {}
        for key, value in arguments.items():
            free = (name for name in _group(key, self.arguments) if name not in arguments and name not in renamed)
            renamed[key if key in known else next((name for name in free if name in known), key)] = value
        return renamed


def _group(name: str, groups: Groups) -> Sequence[str]:
    return next((group for group in groups if name in group), (name,))


def _snake(name: str) -> str:
    return re.sub(r"[^a-z0-9]+", "_", re.sub(r"(?<=[a-z0-9])(?=[A-Z])", "_", name).lower()).strip("_")
