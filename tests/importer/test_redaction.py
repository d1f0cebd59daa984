import pytest

from tests.importer.support import BARE, MCP, tool, written
from tests.support import STRING, found, obj, run, spec, write
from toolcat.util.credentials import masked

SECRET = "Zq81hTk29xPw77LmA0c4"
URL = "https://a.example/mcp"
REMOTE = {"type": "mcp", "server_label": "a", "server_url": URL}


def imported(source):
    """The catalog, which must build, and the notes."""
    result = run("import", write("a.json", source))
    assert SECRET not in result.output + str(written())
    run("build")
    return written(), result.stderr


def remote(**settings):
    catalog, notes = imported([{"type": "function", **BARE}, REMOTE | settings])
    return catalog["targets"]["openai"]["builtin_tools"][0], notes


@pytest.mark.parametrize(
    ("given", "kept", "place"),
    [
        (f"{URL}?tavilyApiKey=tvly-{SECRET}", URL, "?tavilyApiKey"),
        (f"{URL}?code={SECRET}&v=1", f"{URL}?v=1", "?code"),
        (f"{URL}?v=1&x=swordfish&toolsets=repos,issues", f"{URL}?v=1&toolsets=repos,issues", "?x"),
        (f"{URL}?project={SECRET}", URL, "?project"),
        (f"{URL}?{SECRET}", URL, "(query)"),
        (f"{URL}#access_token={SECRET}", URL, "?access_token"),
        (f"https://a.example/s/{SECRET}/mcp", "https://a.example/s/${SECRET}/mcp", "(path)"),
        ("https://a.example/key/swordfish/sse", "https://a.example/key/${SECRET}/sse", "(path)"),
        ("https://a.example/123e4567-e89b-42d3-a456-426614174000", "https://a.example/${SECRET}", "(path)"),
        (f"https://{SECRET}.a.example/mcp", "https://${SECRET}.a.example/mcp", "(host)"),
        (f"https://{SECRET}@a.example/mcp", URL, "(user)"),
        ("https://me:p@ss@a.example/mcp?token=hunter2", URL, "(user)"),
    ],
)
def test_a_builtin_url_keeps_only_what_is_plainly_harmless(given, kept, place, here):
    entry, notes = remote(server_url=given)
    assert entry["server_url"] == kept
    assert f"left out a possible credential at `builtin_tools[0].server_url{place}` of the target `openai`" in notes


def test_builtin_headers_keep_only_what_is_plainly_harmless(here):
    harmless = {
        "Accept": "application/json",
        "X-Api-Version": "2026-01-01",
        "X-MCP-Readonly": "true",
        "X-Key": "Bearer ${KEY}",
    }
    doubtful = {"Authorization": f"Bearer {SECRET}", "X-GitHub-PAT": "abc", "X-Who": "swordfish", "X-Team": SECRET}
    entry, notes = remote(headers=harmless | doubtful, authorization="swordfish")
    assert entry == REMOTE | {"headers": harmless}
    assert [name for name in harmless | doubtful if f"headers.{name}`" in notes] == list(doubtful)


@pytest.mark.parametrize(
    "url",
    [
        "https://gitmcp.io/pydantic/pydantic-ai",
        "https://abc123xyz0.execute-api.us-east-1.amazonaws.com:8443/v1beta2/myServer/oauth2/mcp.json",
        "https://${HOST}/s/${TOKEN}/mcp?key=${KEY}&read_only=true",
    ],
)
def test_a_harmless_builtin_url_is_untouched(url, here):
    assert remote(server_url=url) == (REMOTE | {"server_url": url}, "")


@pytest.mark.parametrize(
    "text",
    [
        "Send Authorization: Bearer @.",
        "Send Basic @ with it.",
        "The API key is @.",
        'Pass {"client_secret": "@"}.',
        "Run curl -s -u admin:@ https://a.example",
        "API 키: @ 를 사용한다.",
        "토큰은 @입니다.",
        "Calls https://eth.a.example/v2/@",
        "키는 api_key=@입니다.",
        "Connects to postgres://app:@@db.example/shop",
        "See https://a.example/report?sig=@&page=2",
        "Posts to https://hooks.a.example/services/T1/@",
    ],
)
def test_a_credential_in_a_description_is_replaced(text, here):
    catalog, notes = imported([tool("find", text.replace("@", SECRET, 1))])
    assert catalog["tools"]["find"]["description"] == text.replace("@", "<redacted>", 1)
    assert "`description` of the tool `find`" in notes


@pytest.mark.parametrize(
    "secret",
    [
        f"ghp_{SECRET}",
        f"sk-proj-{SECRET}",
        "AKIA" + SECRET[:16].upper(),
        f"eyJ{SECRET}.{SECRET}.{SECRET}",
        f"-----BEGIN PRIVATE KEY-----\n{SECRET}\n{SECRET}=\n-----END PRIVATE KEY-----",
    ],
)
def test_a_known_format_needs_no_name(secret, here):
    assert imported([tool("find", f"Uses {secret}.")])[0]["tools"]["find"]["description"] == "Uses <redacted>."


@pytest.mark.parametrize(
    ("name", "schema"),
    [
        ("api_key", {"default": SECRET}),
        ("password", {"default": "swordfish"}),
        ("token", {"const": "hunter2"}),
        ("accessToken", {"enum": [SECRET]}),
        ("key", {"examples": [SECRET]}),
        ("dsn", {"default": "postgres://app:swordfish@db.example/shop"}),
        ("args", {"default": ["--token", SECRET]}),
        ("args", {"default": ["--password", "swordfish"]}),
        ("args", {"default": ["-u", "admin:hunter2"]}),
        ("node", {"default": f"https://a.example/{SECRET}/"}),
        ("options", {"default": {"headers": {"X-Who": SECRET}}}),
    ],
)
def test_a_default_or_example_with_a_credential_goes_whole(name, schema, here):
    catalog, _ = imported([tool("find", inputSchema=obj(name, **{name: STRING | schema}))])
    assert catalog["tools"]["find"]["parameters"] == obj(name, **{name: STRING})


def test_meta_examples_and_unknown_fields(here):
    meta = {"authorization": f"Bearer {SECRET}", "a/b": [{"name": "X-Api-Key", "value": "swordfish"}], "c": 1}
    catalog, _ = imported([tool("find", f"Runs as {SECRET}.", _meta=meta)])
    assert catalog["tools"]["find"]["mcp"] == {"_meta": {"a/b": [{"name": "X-Api-Key"}], "c": 1}}

    examples = [{"title": "A", "api_key": SECRET}, {"title": "B"}]
    claude = {"name": "other", "input_schema": BARE["parameters"], "input_examples": examples, "headers": {"X": "abc"}}
    run("import", write("b.json", [claude]))
    assert written()["tools"]["other"]["examples"] == examples[1:]
    assert written()["tools"]["other"]["x-imported"] == {"headers": {}}


def test_a_credential_from_a_later_source_leaves_an_earlier_one(here):
    write("a.json", [tool("other", f"Runs as {SECRET}.")])
    run("import", "a.json", write("b.json", [{"type": "function", **BARE}, REMOTE | {"authorization": SECRET}]))
    assert written()["tools"]["other"]["description"] == "Runs as <redacted>."


@pytest.mark.parametrize("value", ["Bearer <@>", "${TOKEN:-@}", "{{@}}", "$@"])
def test_a_credential_dressed_as_a_placeholder_goes(value, here):
    assert remote(headers={"Authorization": value.replace("@", SECRET)})[0]["headers"] == {}


def test_a_long_name_is_not_taken_for_a_credential(here):
    name = "getJiraProjectIssueTypesMetadata"
    assert f"`{name}`" in run("import", write("a.json", [tool(name)]), write("b.json", [tool(name), MCP])).stderr


def test_what_only_speaks_of_credentials_is_untouched(here):
    text = (
        "Send Authorization: Bearer <token>, or Bearer YOUR_API_KEY. Bearer authentication works too.\n"
        "password: The password. token: base64-encoded. api_key=sk-xxxxxxxxxxxxxxxxxxxx, issue_key: PROJ-123.\n"
        "curl -u user:password, curl -u me:$TOKEN, docker run -u 1000:1000 or -u app:staff. --token ERC20.\n"
        "비밀번호: 8자 이상. API 키: YOUR_API_KEY, 이슈 키: PROJ-123, 토큰: ERC-20, 암호는 AES-256으로 보호한다.\n"
        "See postgres://user:password@host/db and https://docs.example/d/1BxiMVs0XRA5nFMdKvBdBZjgmUUq/edit."
    )
    schema = obj(
        sort_key=STRING | {"default": "name"},
        token=STRING | {"default": "ETH"},
        page_token=STRING | {"examples": ["CiAKGjBpNDd2Nmp2Zml2"]},
        api_key=STRING | {"default": "your-api-key"},
        credentials=STRING | {"enum": ["omit", "include"], "default": "omit"},
        max_tokens={"type": "integer", "default": 200000},
        id=STRING | {"default": "123e4567-e89b-42d3-a456-426614174000"},
        password=STRING,
        args={"default": ["--password", "--sort-key", "name", "--token", "${TOKEN}"]},
        base=STRING | {"default": "https://a.example/v2/getAccountInformation"},
    ) | {"dependentRequired": {"password": ["id"]}}
    meta = {"ui": "ui://widget/4f9a2c7e1b3d.html", "auth": "required", "secrets": ["SHOP_TOKEN"]}
    catalog, notes = imported([tool("find", text, inputSchema=schema, _meta=meta)])
    assert catalog["tools"]["find"] == {"description": text, "parameters": schema, "mcp": {"_meta": meta}}
    assert notes == ""


@pytest.mark.parametrize(
    ("arguments", "status"),
    [
        (["error.json"], 1),
        ([f"a.example/mcp?k={SECRET}"], 2),
        (["wss://me:swordfish@a.example/mcp?k=swordfish"], 2),
        (["a.json", "--prefix", f"{URL}?k={SECRET}=a_"], 2),
        (["a.json", SECRET], 2),
        (["--stdio", f"API_KEY={SECRET} no-such-program --key {SECRET}"], 2),
    ],
)
def test_no_error_repeats_a_credential(arguments, status, here):
    write("error.json", {"error": {"message": f"{'No. ' * 10}Incorrect API key provided: sk-{SECRET}"}})
    write("a.json", [MCP])
    output = run("import", *arguments, status=status).output
    assert SECRET[:6] not in output and "swordfish" not in output


@pytest.mark.parametrize(
    ("settings", "level"),
    [
        ({"server_url": f"{URL}?tavilyApiKey=abc"}, "error"),
        ({"server_url": f"{URL}?key=abc"}, "error"),
        ({"server_url": "https://me:abc@a.example"}, "error"),
        ({"headers": {"X-Api-Credential": "abc"}}, "error"),
        ({"headers": {"X-Who": f"ghp_{SECRET}"}}, "error"),
        ({"server_url": f"{URL}/{SECRET}"}, "warning"),
        ({"headers": {"X-Who": SECRET}}, "warning"),
        ({"server_url": f"{URL}?x=abc&token=${{TOKEN}}", "headers": {"X-Who": "abc"}}, None),
    ],
)
def test_check_is_certain_only_of_a_name_or_a_format(settings, level):
    findings = found(spec({"find": {"description": "Find."}}, ("openai", {"builtin_tools": [REMOTE | settings]})))
    assert [f.severity for f in findings if f.rule == "literal-credential"] == ([level] if level else [])


def test_an_excerpt_is_masked_at_the_same_length():
    assert masked(f"url: {URL}/{SECRET}?v=1") == f"url: {URL}/{'*' * len(SECRET)}?v=1"


@pytest.mark.parametrize("text", ["비밀번호: @", "비밀번호는 @이다.", "curl --user 'me:@'", "Run with --password @."])
def test_a_password_need_not_look_generated(text, here):
    catalog, _ = imported([tool("find", text.replace("@", "hunter22"))])
    assert catalog["tools"]["find"]["description"] == text.replace("@", "<redacted>")


def test_a_secret_argument_names_what_its_description_holds(here):
    schema = obj(password=STRING | {"description": f"Defaults to {SECRET}."})
    catalog, _ = imported([tool("find", inputSchema=schema)])
    assert catalog["tools"]["find"]["parameters"]["properties"]["password"]["description"] == "Defaults to <redacted>."


def shell(**secret):
    secrets = [{"domain": "a.example", "name": "STRIPE", **secret}]
    policy = {"type": "allowlist", "allowed_domains": ["a.example"], "domain_secrets": secrets}
    return {"type": "shell", "environment": {"type": "container_auto", "network_policy": policy}}


@pytest.mark.parametrize(("value", "is_secret"), [(SECRET, True), ("swordfish", True), ("${STRIPE}", False)])
def test_a_domain_secret_is_one_whatever_its_name(value, is_secret, here):
    catalog, _ = imported([{"type": "function", **BARE}, shell(value=value)])
    assert catalog["targets"]["openai"]["builtin_tools"] == [shell() if is_secret else shell(value=value)]

    literal = spec({"find": {"description": "Find."}}, ("openai", {"builtin_tools": [shell(value=value)]}))
    output = run("check", write("c.yaml", literal), status=int(is_secret)).output
    assert ("literal-credential" in output, value in output) == (is_secret, False)


def test_the_key_of_a_gemini_retrieval_tool_is_a_credential(here):
    def retrieval(**config):
        return {"retrieval": {"externalApi": {"authConfig": {"apiKeyConfig": {"name": "k", **config}}}}}

    run("import", write("a.json", [{"functionDeclarations": [BARE]}, retrieval(apiKeyString="swordfish")]))
    assert written()["targets"]["gemini"]["builtin_tools"] == [retrieval()]
    literal = spec({"find": {"description": "Find."}}, ("gemini", {"builtin_tools": [retrieval(apiKeyString="abc")]}))
    assert "literal-credential" in [finding.rule for finding in found(literal)]


def test_the_default_of_a_password_goes_whatever_the_argument_is_called(here):
    password, plain = STRING | {"format": "password"}, STRING | {"default": "books-v2"}
    schema = obj(door=password | {"default": SECRET}, shelf=plain)
    catalog, _ = imported([{"name": "a", "input_schema": schema}])
    assert catalog["tools"]["a"]["parameters"] == obj(door=password, shelf=plain)
