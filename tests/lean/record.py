"""The last step of `make proofs`: note that this code has been compared with the model."""

import json

from pit_ref.harness.paper import select
from pit_ref.harness.proofs import RECORD, record_of

RECORD.write_text(json.dumps(record_of(select([])), indent=1) + "\n", encoding="utf-8")
