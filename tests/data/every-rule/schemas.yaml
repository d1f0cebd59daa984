schemas:
  A:
    properties:
      a: {$ref: '#/schemas/B'}
      b: {$ref: '#/schemas/B'}
      c: {$ref: '#/schemas/B'}
      d: {$ref: '#/schemas/B'}
      e: {$ref: '#/schemas/B'}
      f: {$ref: '#/schemas/B'}
      g: {$ref: '#/schemas/B'}
      h: {$ref: '#/schemas/B'}
  B:
    properties:
      a: {$ref: '#/schemas/C'}
      b: {$ref: '#/schemas/C'}
      c: {$ref: '#/schemas/C'}
      d: {$ref: '#/schemas/C'}
      e: {$ref: '#/schemas/C'}
      f: {$ref: '#/schemas/C'}
      g: {$ref: '#/schemas/C'}
      h: {$ref: '#/schemas/C'}
  C:
    properties:
      a: {$ref: '#/schemas/D'}
      b: {$ref: '#/schemas/D'}
      c: {$ref: '#/schemas/D'}
      d: {$ref: '#/schemas/D'}
      e: {$ref: '#/schemas/D'}
      f: {$ref: '#/schemas/D'}
      g: {$ref: '#/schemas/D'}
      h: {$ref: '#/schemas/D'}
  D:
    properties:
      a: {$ref: '#/schemas/E'}
      b: {$ref: '#/schemas/E'}
      c: {$ref: '#/schemas/E'}
      d: {$ref: '#/schemas/E'}
      e: {$ref: '#/schemas/E'}
      f: {$ref: '#/schemas/E'}
      g: {$ref: '#/schemas/E'}
      h: {$ref: '#/schemas/E'}
  E:
    properties:
      a: {type: string}
      b: {type: string}
      c: {type: string}
      d: {type: string}
      e: {type: string}
      f: {type: string}
      g: {type: string}
      h: {type: string}
