"""Recognising credentials, so that they are neither committed nor printed.

A credential shows by its format, or by its name together with its value. Patterns stay text until they are used,
since every command imports this module.
"""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from urllib.parse import unquote

from toolcat.util.data import Json, KeyPath

TextRange = tuple[int, int]

# Names, as `_spaced` spells them. The first kind holds nothing but credentials; the others have everyday uses too.
_SECRET_NAME = (
    r"(?:authorization|secret|pass(?:word|wd|phrase)|credential|cookie|apikey|\b(?:pat|pwd)"
    r"|\b(?:api|access|secret|private|subscription|license|master|account|signing|encryption) key"
    r"|\b(?:access|api|auth|authorization|bearer|bot|id|refresh|session|private) ?token)(?:s| string)?$"
)
_TOKEN_NAME = r"(?:token|\b(?:auth|authentication|bearer|jwt|pass))$"
_KEY_NAME = r"(?:keys?|tokens|\b(?:code|sig|signature|session|headers|env))$"
_CURSOR_NAME = r"\b(?:page|next|continuation|cursor|pagination|sync|resume|idempotency|public) (?:token|key)$"
_SETTING_NAME = (
    r"\b(?:accept|agent|beta|categories|control|encoding|env|environment|features?|format|groups?|lang|language|limit"
    r"|locale|mode|org|organization|profile|project|readonly|only|region|team|tenant|timeout|timezone|tools|toolsets?"
    r"|transport|type|v|version|workspace)$"
)

_PLACEHOLDER = r"(?i)(?:(?:bearer|basic|token) +)?(?:\$\{[^}]*\}|\$\w+|\{\{.*\}\}|\{\w+\}|<[^<>]*>|)"
# What documentation writes where a credential would go.
_STAND_IN = (
    r"(?i)(?:\b|_)(?:your|my|example|sample|dummy|placeholder|here|redacted)(?:\b|_)|example(?:key)?$|xxxx|\*\*\*|\.\.\."
    r"|^(?:none|null|true|false|required|optional|string|bearer|basic|oauth2?|pass|password|secret|token)$"
    r"|^(?-i:[A-Z]+(?:_[A-Z]+)+)$"
)
_FORMATS = (
    r"(?<![A-Za-z0-9])(?:(?:sk|tvly|xai|pplx|glpat|xox[a-z]|xapp|fc)-|(?:[sr]k_(?:live|test)|gh[pousr]|github_pat|hf"
    r"|npm|gsk|ntn|sbp|whsec|shpat|lin_api|apify_api|pcsk|dop_v1)_|AIza|ya29\.)([\w-]{16,})"
    r"|\b(?:AKIA|ASIA)[A-Z0-9]{16}\b|(?<![\w-])eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*"
    r"|-----BEGIN [A-Z ]*PRIVATE KEY-----\s*[\w+/]{16}[\w\s+/=]*(?:-----END [A-Z ]*-----)?"
)
# Whatever is found by its format or name has a digit, a capital inside a word, or a very long run of letters.
_NOT_ONLY_WORDS = r"[0-9]|[A-Za-z][A-Z]|[A-Za-z]{12}"
_AFTER_A_SCHEME = r"(?i)\b(?:bearer|basic|token) +([\w.~+/=-]{6,})"
# A value is ASCII, since Korean puts its particles straight after it.
_VALUE = r"""\[?(?:\\?["'`])?([\w!#$%*+./:=?@^|~-]{6,400})"""
# A lookahead, since one pair's value may be the next one's name.
_AFTER_A_NAME = rf"""(?<![\w-])(?=([\w-]{{1,60}})(?:\\?["'`])?( {{0,4}}[:=] {{0,4}}| is | ){_VALUE})"""
_AFTER_A_KOREAN_NAME = (
    r"(?:(비밀 ?번호|비번|패스워드|암호|시크릿|(?:(?i:api)|인증|비밀|액세스|접근|서비스|앱) ?(?:키|토큰))|키|토큰)"
    rf"""(?: ?값)?["'`]?( {{0,4}}[:=] {{0,4}}|[은는] | )(?![A-Za-z_-]{{1,60}}=\w){_VALUE}"""
)
_LOGIN = r"""(\bcurl\b.{0,200}?)?(?<!\S)(?:-u ?|--(?:proxy-)?user[ =])["']?[\w.@-]{1,60}:([!#-&(-_a-~]{3,400})"""
_URL = r"""\b[A-Za-z][\w+]{0,20}://(?:\$\{\w+\}|[^\s"'`<>\\,(){}\[\]]){1,4000}"""
_URL_PARTS = r"(?s)[A-Za-z][\w+]*://(?:(?P<user>[^/?#]*)@)?(?P<host>[^/?#]*)(?P<path>[^?#]*)(?P<query>.*)"
_TOKEN_IN_THE_PATH = r"(?i)hook|\bmcp\b|\bsse\b|/bot\d|/(?:token|key|secret)s?/|/v\d/[\w-]{20,}/?$"
_IN_A_LINE = (
    r"(?i)(?:authorization|token|secret|password|api[-_]?key|access[-_]?key|cookie|credential|[-_](?:key|auth|pat))"
    r"""["']?: *["']?([^"'\s,{}\[\]][^"',{}\[\]]{7,})"""
)


def _spaced(name: str) -> str:
    """`X-Api-Key`, `apiKey` and `API_KEY` all end in `api key`."""
    return " ".join(re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", name[-200:])).lower()


def is_secret_name(name: str) -> bool:
    return bool(re.search(_SECRET_NAME, _spaced(name)))


def is_placeholder(value: str) -> bool:
    """People leave the brackets around a real value, or put one in as a default: `${TOKEN:-...}`."""
    return bool(re.fullmatch(_PLACEHOLDER, value)) and not is_random(value)


def is_like_a_path(value: str) -> bool:
    return bool(re.match(r"[/~]|\.\.?/|[A-Za-z]:\\", value))


def is_wordy(value: str) -> bool:
    """Whether it is words alone, in any of the usual cases."""
    return not re.search(r"[^A-Za-z\s_.,:/-]", value) and not is_random(value)


def is_random(value: str) -> bool:
    """Whether some of it looks generated: a UUID, a long number, or letters and digits that make no words."""
    value = re.sub(r"(?i)x{4,}", " ", value)  # How documentation blanks a value out.
    if re.search(r"(?i:[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}|[0-9a-f]{20})|[a-z]{32}|[A-Z]{32}", value):
        return True
    return any(map(_is_wordless, re.findall(r"[A-Za-z0-9]{8,}", value)))


def _is_wordless(run: str) -> bool:
    """Names change between capitals, small letters and digits seldom, and have vowels."""
    pieces = re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|[0-9]+", run)
    return (
        (len(pieces) >= 5 and len(run) < 3.5 * len(pieces))
        or sum(piece.isdigit() for piece in pieces) >= 3
        or any(len(piece) >= 12 and re.search(r"(?i)[^aeiouy\d]{6}", piece) for piece in pieces)
    )


def is_credential(name: str, value: str) -> bool:
    """Whether a setting of this name, with this value, is a credential."""
    spaced = _spaced(name)
    if re.search(_CURSOR_NAME, spaced) or is_placeholder(value):
        return False
    if re.search(_SECRET_NAME, spaced):
        return is_random(value) or not re.search(_STAND_IN, value)
    if re.search(_TOKEN_NAME, spaced):
        return is_random(value) or not (is_wordy(value) or re.search(_STAND_IN, value))
    return bool(re.search(_KEY_NAME, spaced)) and is_random(value)


def is_harmless(name: str, value: str) -> bool:
    """Whether a header or a query parameter is plainly no credential."""
    if is_placeholder(value) or value.lower() in ("true", "false", "0", "1"):
        return True
    return bool(re.search(_SETTING_NAME, _spaced(name))) and not is_random(value) and not credential_ranges(value)


@lru_cache(maxsize=16384)  # Schemas repeat their words, and most of their descriptions.
def credential_ranges(text: str) -> tuple[TextRange, ...]:
    """Where free text holds credentials. Most text is ruled out first, since the patterns are slow to compile."""
    ranges = [*_in_urls(text)] if "://" in text else []
    if "-u" in text:
        ranges += _in_logins(text)
    if "bearer" in text.lower() or re.search(_NOT_ONLY_WORDS, text):
        ranges += [*_by_format(text), *_by_name(text)]
    return tuple(_merged(ranges))


def _by_format(text: str) -> Iterator[TextRange]:
    for match in re.finditer(_FORMATS, text, re.ASCII):
        is_words = match[1] and not is_random(match[1]) and not re.search(r"\d{4}", match[1])
        if not is_words and not re.search(r"(?i)xxxx|example$", match[0]):
            yield match.span()


def _by_name(text: str) -> Iterator[TextRange]:
    """In prose a name is usually followed by its explanation, so words are never taken for a value."""
    for match in re.finditer(_AFTER_A_SCHEME, text, re.ASCII):
        value = match[1].rstrip(".")
        is_bearer = match[0].lower().startswith("bearer") and not is_wordy(value) and is_credential("bearer", value)
        if is_bearer or is_random(value):
            yield match.start(1), match.start(1) + len(value)
    named = [(match[1], match) for match in re.finditer(_AFTER_A_NAME, text, re.ASCII)]
    if not text.isascii():
        named += [("secret" if each[1] else "key", each) for each in re.finditer(_AFTER_A_KOREAN_NAME, text, re.ASCII)]
    for name, match in named:
        value = match[3].rstrip(".")
        is_assigned = match[2].strip() in (":", "=", "은", "는") or (name.startswith("--") and len(value) >= 8)
        is_value = is_random(value) or (is_assigned and _is_like_a_password(value))
        if is_value and "://" not in value and is_credential(name, value):
            yield match.start(3), match.start(3) + len(value)


def _in_logins(text: str) -> Iterator[TextRange]:
    """As in `curl -u name:password`. Other commands take a `user:group` there."""
    for match in re.finditer(_LOGIN, text, re.ASCII):
        value = match[2].rstrip(".,;)")
        if (match[1] or _is_like_a_password(value)) and is_credential("password", value):
            yield match.start(2), match.start(2) + len(value)


def _is_like_a_password(value: str) -> bool:
    is_term = re.match(r"(?i)base\d|sha-?\d|oauth|aes-?\d|utf-?\d|\d+-|\d+\+", value)
    return not is_term and bool(re.search(r"\d", value) and re.search("[A-Za-z]", value))


def _in_urls(text: str) -> Iterator[TextRange]:
    """Links in prose are full of harmless ids, so a path counts only where tokens are known to stand."""
    for url in re.finditer(_URL, text):
        for part, name, (start, end) in url_values(url[0].rstrip(".")):
            value = unquote(url[0][start:end])
            if part == "path":
                is_secret = is_random(value) and bool(re.search(_TOKEN_IN_THE_PATH, url[0]))
            else:
                is_secret = part != "host" and is_credential(name, value)
            if is_secret:
                yield url.start() + start, url.start() + end


def url_values(url: str) -> Iterator[tuple[str, str, TextRange]]:
    """Each location in a URL that could hold a credential: its part, its name, and where its value is."""
    parts = re.match(_URL_PARTS, url)
    if not parts:
        return
    if parts["user"]:
        user, colon, _ = parts["user"].partition(":")
        start, end = parts.span("user")
        yield "user", "key", (start, start + len(user))
        if colon:
            yield "user", "password", (start + len(user) + 1, end)
    for part, piece in (("host", r"[^.:]+"), ("path", r"[^/]+")):
        for match in re.compile(piece).finditer(url, *parts.span(part)):
            yield part, "", match.span()
    for match in re.compile(r"(?=[^?&#])(?:([^?&#=]*)=)?([^&#]*)").finditer(url, *parts.span("query")):
        yield "query", unquote(match[1] or ""), match.span(2)


def doubtful_url_values(url: str) -> Iterator[tuple[str, str, TextRange]]:
    """Those of `url_values` that are not plainly harmless."""
    for part, name, (start, end) in url_values(url):
        value = unquote(url[start:end])
        if part == "query":
            is_doubtful = not is_harmless(name, value)
        elif part == "host":  # Hosting services generate short labels, which are public.
            is_doubtful = len(value) >= 20 and is_random(value)
        else:
            before = url[max(0, start - 20) : start]
            is_doubtful = not is_placeholder(value) and (part == "user" or not _is_a_path_word(value, before))
        if is_doubtful:
            yield part, name, (start, end)


def _is_a_path_word(segment: str, before: str) -> bool:
    if is_random(segment) or credential_ranges(segment) or re.search(r"(?i)/(?:token|key|api-?key|secret)/$", before):
        return False
    word = r"(?:[A-Z]?[a-z]{1,19}){1,4}\d{0,3}|[A-Z]{1,8}\d{0,3}|\d{1,4}|v\d+(?:alpha|beta)\d*|[a-z]\d{1,2}[a-z]|"
    return all(len(piece) <= 24 and re.fullmatch(word, piece) for piece in re.split(r"[-_.@~]", segment))


def _settings(value: Json, path: KeyPath = ()) -> Iterator[tuple[KeyPath, str]]:
    if isinstance(value, str):
        yield path, value
    elif isinstance(value, dict | list):
        children = value.items() if isinstance(value, dict) else enumerate(value)
        for step, item in children:
            if step not in ("parameters", "input_schema"):
                yield from _settings(item, (*path, step))


def is_builtin_credential(name: str, value: str) -> bool:
    """A built-in tool's settings are used as they stand, so a stand-in is no excuse there."""
    if name != "key" and re.search(f"{_SECRET_NAME}|{_TOKEN_NAME}| key$", _spaced(name)):
        return not is_placeholder(value)
    return value.lower().startswith("bearer ") and not is_placeholder(value)


def credentials_in(builtins: Json) -> Iterator[tuple[KeyPath, bool]]:
    """The paths of literal credentials, each with whether it is certain. A placeholder such as `${TOKEN}` is none."""
    for path, value in _settings(builtins):
        in_urls = [is_certain for _, is_certain in _likely_in_urls(value)]
        # In `domain_secrets: [{name: ..., value: ...}]`, it is the list that says what a value is.
        name = path[-3] if path[-1] == "value" and len(path) > 2 and isinstance(path[-2], int) else path[-1]
        if is_builtin_credential(str(name), value) or any(in_urls) or any(_by_format(value)):
            yield path, True
        elif in_urls or ("headers" in path and is_random(value)):
            yield path, False


def _likely_in_urls(text: str) -> Iterator[tuple[TextRange, bool]]:
    """Values in URLs that have a credential's name, which is certain, or that only look generated."""
    for url in re.finditer(_URL, text):
        for part, name, (start, end) in doubtful_url_values(url[0]):
            value = url[0][start:end]
            is_certain = is_builtin_credential(name, value) or (part, name.lower()) == ("query", "key")
            if is_certain or is_random(value):
                yield (url.start() + start, url.start() + end), is_certain


def _merged(ranges: Iterable[TextRange]) -> list[TextRange]:
    """In order, with those that overlap joined."""
    result: list[TextRange] = []
    for start, end in sorted(ranges):
        if result and start <= result[-1][1]:
            result[-1] = result[-1][0], max(end, result[-1][1])
        elif start < end:
            result.append((start, end))
    return result


def replaced(text: str, ranges: Iterable[TextRange], replacement: Callable[[str], str]) -> str:
    pieces, position = [], 0
    for start, end in _merged(ranges):
        pieces += [text[position:start], replacement(text[start:end])]
        position = end
    return "".join(pieces) + text[position:]


def masked(line: str) -> str:
    """A line of source with whatever looks like a credential starred out, at the same length."""
    ranges = [*credential_ranges(line), *(match.span(1) for match in re.finditer(_IN_A_LINE, line))]
    if "://" in line:
        ranges += [found for found, _ in _likely_in_urls(line)]
    return replaced(line, ranges, lambda secret: "*" * len(secret))
