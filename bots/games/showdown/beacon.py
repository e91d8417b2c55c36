"""Fetches a round of drand's quicknet beacon, and believes no relay until the signature checks out."""

import asyncio
import json
import logging
from collections.abc import Sequence
from hashlib import sha256

import httpx
from py_arkworks_bls12381 import GT, G1Point, G2Point

log = logging.getLogger(__name__)

QUICKNET = "52db9ba70e0cc0f6eaf7803dd07447a1f5477735fd3f661792ba94600c84e971"
PUBLIC_KEY = bytes.fromhex(
    "83cf0f2896adee7eb8b5f01fcad3912212c437e0073e911fb90022d3e760183c8c4b450b6a0a6c3ac6a5776a2d106451"
    "0d1fec758c921cc22b0e17e63aaf4bcb5ed66304de9cf809bd274ca73bab4af5a6e9c76a4bc09e76eae8991ef5ece45a"
)
DOMAIN = b"BLS_SIG_BLS12381G1_XMD:SHA-256_SSWU_RO_NUL_"
RELAY_SECONDS = 10
LONGEST_ANSWER = 4096


def is_genuine(signature: bytes, number: int) -> bool:
    """Whether this is quicknet's signature of that round."""
    try:
        point = G1Point.from_compressed_bytes(signature)
    except ValueError:
        return False
    signed = G1Point.hash_to_curve(sha256(number.to_bytes(8)).digest(), DOMAIN)
    return GT.pairing_check([point, -signed], [G2Point(), G2Point.from_compressed_bytes(PUBLIC_KEY)])


async def fetch_signature(relays: Sequence[str], number: int) -> str | None:
    """A round's signature in hex, from the first relay that gives the genuine one."""
    # Making a client reads the certificate store, which takes too long for the event loop.
    async with await asyncio.to_thread(httpx.AsyncClient) as client:
        for relay in relays:
            host = httpx.URL(relay).host
            try:
                signature = await _ask(client, relay, number)
            except (httpx.HTTPError, TimeoutError, ValueError, KeyError, TypeError, RecursionError) as error:
                log.warning("The relay %s did not give round %s: %s", host, number, type(error).__name__)
                continue
            if await asyncio.to_thread(is_genuine, signature, number):
                return signature.hex()
            log.warning("The relay %s gave a wrong signature for round %s", host, number)
    return None


async def _ask(client: httpx.AsyncClient, relay: str, number: int) -> bytes:
    url, body = f"{relay.rstrip('/')}/{QUICKNET}/public/{number}", b""
    async with asyncio.timeout(RELAY_SECONDS), client.stream("GET", url) as answer:
        async for chunk in answer.raise_for_status().aiter_bytes():
            if len(body := body + chunk) > LONGEST_ANSWER:
                raise ValueError("too long")
    return bytes.fromhex(json.loads(body)["signature"])
