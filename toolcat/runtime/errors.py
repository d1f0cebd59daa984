"""What the runtime raises."""


class ToolboxError(Exception):
    """The built files, the handlers or the way they are used is wrong. It is the application's to mend."""


class IdentityError(ToolboxError):
    """A call lacks the user or session that its tool's cache scope needs."""


class ToolCallError(Exception):
    """The model called a tool wrongly. The message is fit to hand back to it.

    A handler may raise this too, for a failure that the model should hear of.
    """
