# Where the names come from that Python scripts use without a module before them.
version: 1
from:
  collections: Counter OrderedDict defaultdict deque namedtuple
  dataclasses: asdict dataclass field
  datetime: date datetime timedelta timezone
  decimal: Decimal
  enum: Enum IntEnum
  fractions: Fraction
  functools: lru_cache partial reduce wraps
  io: BytesIO StringIO
  itertools: combinations groupby permutations
  pathlib: Path
  statistics: median stdev
  typing: Any Callable Dict Iterable Iterator List Literal Mapping Optional Sequence Set Tuple Union
  urllib.parse: parse_qs urlencode urljoin urlparse
as: {np: numpy, pd: pandas, plt: matplotlib.pyplot, ET: xml.etree.ElementTree}
# With one of these after it, `datetime` is the class and not the module.
of_classes: now utcnow today strptime fromisoformat fromtimestamp combine
# A module, and packages that install it too.
comes_with:
  botocore: boto3 awscli
  certifi: requests httpx
  click: flask typer
  cryptography: paramiko pyopenssl
  dateutil: pandas matplotlib boto3
  jinja2: flask
  lxml: python-docx python-pptx
  matplotlib: seaborn
  numpy: pandas scipy matplotlib scikit-learn opencv seaborn
  pandas: seaborn yfinance statsmodels
  PIL: matplotlib python-pptx reportlab pdfplumber
  pydantic: fastapi openai anthropic
  scipy: scikit-learn statsmodels
  starlette: fastapi
  urllib3: requests boto3 selenium
  werkzeug: flask
