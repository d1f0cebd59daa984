targets: [
