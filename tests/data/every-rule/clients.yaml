targets:
  mcp_clients: {api: mcp, server_name: bee_yard, groups: [mcp_clients]}
groups:
  mcp_clients:
    description: List, count and empty the hives of a bee yard.
    tools: [list_hives, hives.count, hives_count, empty_hive]
tools:
  list_hives:
    description: List the hives.
    effect: read
    returns: {type: array, items: {type: string}}
  hives.count:
    description: Count the hives.
    effect: read
    mcp: {_meta: {anthropic/maxResultSizeChars: 600000}}
  hives_count:
    description: Count the hives again.
    effect: read
    mcp: {icons: [{src: "https://apiary.example/hive.png", sizes: 48x48}]}
  empty_hive:
    description: Empty a hive.
    effect: read
    mcp: {annotations: {destructiveHint: true, openWorldHint: null}}
