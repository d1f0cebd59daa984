"""What each API's payload looks like on the wire. An API is a module here, and an entry in `facts/apis.yaml`."""
