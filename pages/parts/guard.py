"""What every request passes before it reaches a page or a route."""

from starlette.middleware import Middleware
from starlette.middleware.trustedhost import TrustedHostMiddleware

# Without this, a web page could point a name of its own at 127.0.0.1 and read the workspace.
MIDDLEWARE = [Middleware(TrustedHostMiddleware, allowed_hosts=["127.0.0.1", "localhost"])]
