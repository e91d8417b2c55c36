"""A loopback drand relay that serves two real past rounds of quicknet, once the clock has reached them."""

from aiohttp import web

CHAIN = "52db9ba70e0cc0f6eaf7803dd07447a1f5477735fd3f661792ba94600c84e971"
GENESIS, PERIOD = 1692803367, 3
SIGNATURES = {
    1000: "b44679b9a59af2ec876b1a6b1ad52ea9b1615fc3982b19576350f93447cb1125e342b73a8dd2bacbe47e4b6b63ed5e39",
    1001: "b33bf3667cbd5a82de3a24b4e0e9fe5513cc1a0e840368c6e31f5fcfa79bea03f73896b25883abf2853d10337fb8fa41",
}


class Relay:
    def __init__(self):
        self.now = None
        self.is_down = False
        self.lie = None  # What it gives in place of the signature.
        self.statuses = []

    async def __aenter__(self):
        app = web.Application()
        app.router.add_get(f"/{CHAIN}/public/{{round}}", self._serve)
        self._runner = web.AppRunner(app, access_log=None)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0).start()
        self.url = "http://{}:{}".format(*self._runner.addresses[0])
        return self

    async def __aexit__(self, *exception):
        await self._runner.cleanup()

    async def _serve(self, request):
        number = int(request.match_info["round"])
        is_out = self.now() >= GENESIS + (number - 1) * PERIOD and number in SIGNATURES
        self.statuses.append(503 if self.is_down else 200 if is_out else 425)
        if self.statuses[-1] != 200:
            return web.Response(status=self.statuses[-1])
        return web.json_response(
            {"round": number, "randomness": "00" * 32, "signature": self.lie or SIGNATURES[number]}
        )
