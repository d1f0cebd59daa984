export type ToolName = keyof Arguments;
export type TargetName = keyof Targets;
export type Schema = { [keyword: string]: any };

export type Handler<Input, Result> = (input: Input) => Result | PromiseLike<Result>;

/** A handler for every tool of the catalog. */
export type Handlers = { [Name in ToolName]: Handler<Arguments[Name], Results[Name]> };

/** A handler for each tool of one target, with that target's overrides applied. */
export type HandlersFor<Target extends TargetName> = {
  [Name in Targets[Target]["tools"]]: Handler<
    Overridden<Arguments, Targets[Target]["arguments"], Name>,
    Overridden<Results, Targets[Target]["results"], Name>
  >;
};

type Overridden<All, Own, Name> = Name extends keyof Own ? Own[Name] : Name extends keyof All ? All[Name] : never;

/** A tool as the catalog defines it. */
export interface Tool {
  description?: string;
  group?: string;
  effect?: "read" | "write" | "destructive";
  /** What a call's arguments must fit, in JSON Schema 2020-12. */
  parameters: Schema;
  returns?: Schema;
  /** Arguments that the tool's source has, and that no call may give. */
  hidden?: string[];
}

/** A tool as one target sends it. */
export interface TargetTool extends Tool {
  name: string;
  /** `parameters`, rewritten for the provider. */
  inputSchema: Schema;
  inputExamples?: Array<{ input: any }>;
  strict?: boolean;
  deferred?: boolean;
  /** Strict mode makes the model give null for an optional argument that it would leave out. */
  nullMeansOmitted?: boolean;
  /** Deferral, namespace, callers and cache marker, as the AI SDK's providers take them. */
  providerOptions?: { [provider: string]: { [option: string]: any } };
}

export interface BoundTool extends TargetTool {
  /** Checks the model's arguments and runs the handler. Bad ones reject, with a message for the model. */
  call: (input: unknown) => Promise<unknown>;
}

/** Says what is wrong with a value, or returns undefined if it fits the schema. */
export type Validate = (schema: Schema, value: unknown) => string | undefined;

type Difference = Partial<TargetTool> & { override?: Tool };

/** A target's tools, in the order of its payload. */
export function toolsFor(target: TargetName): TargetTool[] {
  return Object.entries(differences[target]).map(([name, { override, ...difference }]) => {
    const tool: Tool = override ?? tools[name as ToolName];
    return { name, ...tool, inputSchema: tool.parameters, ...difference };
  });
}

/** A target's tools, each joined to its handler. */
export function bind<Target extends TargetName>(
  target: Target,
  handlers: HandlersFor<Target>,
  validate: Validate,
): BoundTool[] {
  return toolsFor(target).map((tool) => {
    const handler: unknown = Reflect.get(handlers, tool.name);
    if (typeof handler !== "function" || handler === Reflect.get({}, tool.name)) {
      throw new Error(`${tool.name} has no handler`);
    }
    return { ...tool, call: async (input) => handler.call(handlers, checked(tool, input ?? {}, validate)) };
  });
}

function checked(tool: TargetTool, input: unknown, validate: Validate): unknown {
  const invalid = (problem: string) =>
    new Error(`Invalid arguments for ${tool.name}: ${problem}. Correct them and call it again.`);
  if (!isObject(input)) throw invalid("they must be a JSON object");
  const root = tool.parameters;
  const parts = partsOf([root], root);
  for (const name of Object.keys(input)) {
    if (tool.hidden?.includes(name) || !parts.some((part) => asksFor(part, name))) {
      throw invalid(`there is no argument ${JSON.stringify(name.slice(0, 100))}`);
    }
  }
  const reading = tool.nullMeansOmitted ? withoutNulls(input, [root], root, false) : input;
  const problem = validate(root, reading);
  if (problem === undefined) return reading;
  if (tool.nullMeansOmitted) {
    // In a union, a null that one alternative allows may stand for an omission in the one that was meant.
    const bare = withoutNulls(input, [root], root, true);
    if (validate(root, bare) === undefined) return bare;
  }
  throw invalid(problem);
}

/** An open object merely tolerates other keys. The schema asks for them only if it says so. */
function asksFor(part: Schema, name: string): boolean {
  const needed = [part["required"] ?? [], ...Object.values(part["dependentRequired"] ?? {})].flat();
  return (
    Boolean(part["additionalProperties"] || part["unevaluatedProperties"]) ||
    schemasOf([part], name).length > 0 ||
    needed.includes(name) ||
    Object.keys(part["patternProperties"] ?? {}).some((pattern) => new RegExp(pattern, "u").test(name))
  );
}

/** Drops each null that stands for an omitted property. Where the catalog allows null, it stays. */
function withoutNulls(value: unknown, schemas: unknown[], root: Schema, dropAll: boolean): unknown {
  if (typeof value !== "object" || value === null) return value;
  const parts = partsOf(schemas, root);
  if (Array.isArray(value)) {
    const schemasAt = (index: number) => parts.map((part) => part["prefixItems"]?.[index] ?? part["items"]);
    return value.map((item, index) => withoutNulls(item, schemasAt(index), root, dropAll));
  }
  const others = parts.map((part) => part["additionalProperties"]).filter(isObject);
  const entries = Object.entries(value).flatMap(([name, item]) => {
    const named = schemasOf(parts, name);
    const own = named.length ? named : others;
    const isOmitted = item === null && own.length > 0 && (dropAll || !own.some((each) => takesNull(each, root)));
    return isOmitted ? [] : [[name, withoutNulls(item, own, root, dropAll)]];
  });
  return Object.fromEntries(entries);
}

function takesNull(schema: unknown, root: Schema): boolean {
  if (!isObject(schema)) return schema !== false;
  const takes = (part: unknown) => takesNull(part, root);
  return (
    [schema["type"] ?? "null"].flat().includes("null") &&
    (schema["enum"] ?? [null]).includes(null) &&
    (schema["const"] ?? null) === null &&
    [referred(schema, root), ...(schema["allOf"] ?? [])].every(takes) &&
    (schema["anyOf"] ?? [true]).some(takes) &&
    (schema["oneOf"] ?? [true]).filter(takes).length === 1 &&
    !takes(schema["not"] ?? false) &&
    (!("if" in schema) || takes(takes(schema["if"]) ? schema["then"] : schema["else"]))
  );
}

/** The schemas, and those that apply to the same value. */
function partsOf(schemas: unknown[], root: Schema): Schema[] {
  const parts = new Set(schemas.filter(isObject));
  parts.forEach((part) => {
    const branches = ["allOf", "anyOf", "oneOf", "then", "else"].flatMap((keyword) => part[keyword]);
    const found = [referred(part, root), ...branches, ...Object.values(part["dependentSchemas"] ?? {})];
    for (const each of found.filter(isObject)) parts.add(each);
  });
  return Array.from(parts);
}

function schemasOf(parts: Schema[], name: string): unknown[] {
  return parts.flatMap((part) => Object.getOwnPropertyDescriptor(part["properties"] ?? {}, name)?.value ?? []);
}

/** Every reference has the form `#/$defs/NAME`. */
function referred(schema: Schema, root: Schema): unknown {
  return schema["$ref"] && root["$defs"][schema["$ref"].split("/").pop()];
}

function isObject(value: unknown): value is Schema {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}
