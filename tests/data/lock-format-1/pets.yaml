sources:
  pets:
    openapi: ../pets.yaml
    prefix: pets_

groups:
  pets:
    description: Work with pets.
    tools: [pets_add_pet]
