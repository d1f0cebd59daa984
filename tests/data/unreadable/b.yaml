groups: {}
