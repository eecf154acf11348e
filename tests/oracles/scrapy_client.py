"""A Scrapy spider that obeys robots.txt. fetch_oracle.py describes the messages."""

import json
import sys
from collections.abc import AsyncIterator

from scrapy import Request, Spider
from scrapy.crawler import CrawlerProcess
from scrapy.http import Response
from twisted.python.failure import Failure

SITES: list[list[str]] = json.load(sys.stdin)
verdicts: dict[str, str] = {}


class Obedient(Spider):
    name = "obedient"

    async def start(self) -> AsyncIterator[Request]:
        for urls in SITES:
            for url in urls:
                yield Request(url, self.fetched, errback=self.failed)

    def fetched(self, response: Response) -> None:
        verdicts[response.url] = "A"

    def failed(self, failure: Failure) -> None:
        # Any other failure leaves the URL without a verdict, which stops the test.
        if "Forbidden by robots.txt" in failure.getErrorMessage():
            verdicts[failure.request.url] = "D"  # type: ignore[attr-defined]


process = CrawlerProcess(
    {
        "ROBOTSTXT_OBEY": True,
        "HTTPPROXY_ENABLED": False,
        "LOG_ENABLED": False,
        "TELNETCONSOLE_ENABLED": False,
        "REMOTE_CONTROL_ENABLED": False,
    }
)
process.crawl(Obedient)
process.start()
print(json.dumps(["".join(verdicts[url] for url in urls) for urls in SITES]))
