"""Print the open issues of the token's owner."""

import json
import os
from urllib.request import Request, urlopen

headers = {"Authorization": f"Bearer {os.environ['FORGE_TOKEN']}"}
with urlopen(Request("https://api.forge.example/issues?state=open", headers=headers)) as answer:
    for issue in json.load(answer):
        print(issue["number"], issue["title"])
