# The part of JSON Schema that each provider takes. Sources and dates are those of its API (apis.yaml).
#
# A schema's constructs (lowering/constructs.py) come in families: `keyword`, `root` (keywords at the root), `format`,
# `pattern` and `shape`. For each, a dialect lists those that are an `error` (rejected), a `warning`
# (disputed, or mishandled), `ignored` (accepted and dropped), `info`, or `ok`. "*" stands for all the rest.
# `build` lowers every one that is not `ok`; `check` reports what is left. `lower` means lower, never report.
# `unconfirmed` turns the errors of the dialect that one `extends` into warnings.

# Every payload but MCP's starts from this form, which is also what the runtime validates against.
normal:
  keyword: {lower: [nullable, dependencies]}
  shape: {lower: [never-branch]}

# The protocol alone. What single clients mind is in clients.yaml.
mcp:
  shape:
    error: [invalid, root-untyped, root-not-object]
    warning: [dangling-ref, external-ref]

openai:
  root: {error: [anyOf, oneOf, allOf, enum, not, const], lower: [$ref]}
  pattern: {error: [unicode-property, nul], warning: [lookaround, not-python]}
  shape:
    error: [invalid, root-untyped, root-not-object, root-without-properties, huge-integer]
    warning: [array-without-items, dangling-ref, external-ref, huge-float]
openai-responses:
  extends: openai
  keyword: {warning: [propertyNames]}
# `strict` left out: the server tries strict mode first.
openai-implicit:
  extends: openai-responses
  requires_all: true
  pattern: {error: [lookaround]}
openai-strict:
  extends: openai
  strict: true
  keyword:
    error: [allOf, oneOf, not, if, then, else, dependentRequired, dependentSchemas, propertyNames, uniqueItems,
            contains, minContains, maxContains, unevaluatedItems, unevaluatedProperties, minProperties,
            maxProperties, prefixItems]
    warning: [default, patternProperties]
  format:
    ok: [date-time, time, date, duration, email, hostname, ipv4, ipv6, uuid, numeric]
    error: ["*"]
  pattern: {error: [lookaround]}
  shape:
    error: [open-object, free-form-map, optional-property, undefined-required, untyped, boolean-schema,
            array-without-items, ref-siblings, ref-constraints, deep-ref, dangling-ref, external-ref,
            quoted-literal, enum-mismatch]
    warning: [untyped-enum, object-without-properties]
    lower: [mixed-union]
  limits:
    properties: {error: 5000}
    depth: {error: 10}
    characters: {error: 120000}
    enum_values: {error: 1000}
    long_enum_characters: {error: 15000}
azure-strict:
  extends: openai-strict
  limits: {properties: {warning: 100, error: 5000}, depth: {warning: 5, error: 10}}
openai-fine-tuned:
  extends: openai-strict
  keyword: {error: [minLength, maxLength, pattern, format, minimum, maximum, multipleOf, patternProperties, minItems, maxItems]}
gpt-oss:
  extends: openai
  keyword: {ignored: [$ref]}
ollama:
  untouched_below: items
  keyword:
    ok: [type, description, enum, items, properties, required, anyOf, $defs, $schema]
    lower: [title, additionalProperties]
    ignored: ["*"]
  root: {ignored: [anyOf, enum], lower: [description]}
  shape: {warning: [invalid, root-untyped, root-not-object]}

# The hosts of hosts.yaml.
compatible:
  extends: openai
  unconfirmed: true
  pattern: {ok: [lookaround, not-python, unicode-property, nul]}
  shape: {lower: [root-without-properties]}
compatible-strict: {extends: openai-strict, unconfirmed: true}
xai-responses: {extends: compatible, shape: &xai {warning: [slash-literal]}}
xai-responses-strict: {extends: compatible-strict, shape: *xai}
deepseek-strict:
  extends: compatible-strict
  keyword: {error: [minLength, maxLength, minItems, maxItems]}
groq: {extends: compatible, shape: &groq {error: [required-without-properties]}}
groq-strict: {extends: compatible-strict, shape: *groq}
moonshot: {extends: compatible, shape: &moonshot {error: [twice-described-ref], warning: [mixed-union]}}
moonshot-strict: {extends: compatible-strict, shape: *moonshot}
# What its grammar lacks is shown to the model, and not enforced.
llama-cpp:
  extends: compatible
  keyword: {info: [uniqueItems, contains, not, if, then, else, patternProperties], warning: [prefixItems], lower: [$ref]}
  format: {info: [uri, email]}
  pattern: {error: [shorthand-class], warning: [unanchored, lookaround, loose-escape]}
  shape: {lower: [mixed-union]}

anthropic:
  property_keys: {pattern: "[a-zA-Z0-9_.-]{1,64}", allows: "1 to 64 letters, digits, `_`, `.` and `-`"}
  root: {error: [anyOf, oneOf, allOf], lower: [$ref]}
  pattern: {error: [nested-class]}
  shape:
    error: [invalid, root-untyped, root-not-object]
    warning: [untyped-property, dangling-ref, external-ref, huge-integer, huge-float]
anthropic-strict:
  extends: anthropic
  strict: true
  keyword:
    ok: [type, properties, required, additionalProperties, items, enum, const, default, anyOf, $ref, $defs,
         definitions, description, title, format, pattern, minItems, $schema]
    lower: [allOf]
    error: [oneOf, minimum, maximum, exclusiveMinimum, exclusiveMaximum, multipleOf, maxItems, uniqueItems,
            contains, minContains, maxContains]
    warning: ["*"]
  format:
    ok: [date-time, time, date, duration, email, hostname, uri, ipv4, ipv6, uuid]
    warning: [numeric]
    error: ["*"]
  pattern: {error: [lookaround, backreference, word-boundary], warning: [large-repeat]}
  shape:
    error: [open-object, free-form-map, untyped, boolean-schema, recursion, dangling-ref, external-ref,
            enum-with-type-list, compound-enum, min-items, ref-in-all-of, both-defs]
    warning: [root-recursion, case-only-enum]
    ok: [untyped-property]
    lower: [mixed-union, ref-constraints, object-without-properties]

gemini:
  root: {lower: [$ref]}
  shape:
    error: [root-not-object, undefined-required, tuple-items, boolean-bound, required-recursion, dangling-ref]
    warning: [invalid, root-untyped, ref-constraints, bare-required, external-ref, nullable-recursion]
    info: [enum-union]
gemini-interactions:
  root: {lower: [$ref]}
  keyword: {ignored: [minLength, maxLength, minProperties, maxProperties, uniqueItems, contains, minContains, maxContains]}
  shape:
    error: [root-not-object]
    warning: [invalid, root-untyped, undefined-required, tuple-items, boolean-bound, required-recursion,
              dangling-ref, external-ref, ref-constraints, bare-required]
    info: [enum-union]
gemini-openapi:
  openapi: true
  property_keys: {pattern: "[A-Za-z_][A-Za-z0-9_]{0,63}", allows: "1 to 64 letters, digits and `_`, with no digit first", level: info}
  keyword:
    ok: [type, format, title, description, nullable, enum, items, minItems, maxItems, properties, required,
         minProperties, maxProperties, minimum, maximum, minLength, maxLength, pattern, example, anyOf,
         propertyOrdering, default]
    warning: [oneOf, allOf, not, prefixItems]
    error: ["*"]
  root: {lower: [anyOf, oneOf]}
  format: {ok: [enum, date-time, numeric], warning: ["*"]}
  shape:
    error: [invalid, root-not-object, type-list, array-without-items, undefined-required, misplaced-keyword,
            non-string-enum, untyped-enum, empty-enum-string, boolean-schema]
    warning: [root-untyped, untyped, null-type, union-siblings, enum-on-number, bare-required]
    info: [empty-properties]
    lower: [mixed-union, null-branch]
  limits: {schema_depth: {error: 32}}
vertex-openapi:
  extends: gemini-openapi
  keyword: {ok: [additionalProperties, ref, defs], warning: [$ref, $defs]}
  shape: {error: [untyped, union-siblings]}

bedrock:
  keyword: {warning: [$ref]}
  root: {warning: [anyOf, oneOf, allOf]}
  shape: {error: [root-untyped, root-not-object], warning: [invalid, dangling-ref, external-ref]}
nova:
  extends: bedrock
  root: {ok: [type, properties, required], warning: [definitions, $defs], info: ["*"]}
bedrock-strict:
  extends: bedrock
  strict: true
  keyword:
    error: [oneOf, minimum, maximum, exclusiveMinimum, exclusiveMaximum, multipleOf, maxItems]
    warning: [contains]
    # Closing the objects inside these would change what they test.
    lower: [allOf, not, if, then, else, dependentSchemas]
  pattern: {error: [lookaround, backreference]}
  shape: {error: [open-object, free-form-map, min-items], lower: [mixed-union, object-without-properties]}
bedrock-claude-strict:
  extends: anthropic-strict
  keyword: {ok: [minLength, maxLength]}
