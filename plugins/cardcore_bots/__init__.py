"""The bots that ship with cardcore, one module each. A league may withhold some from hand-ins."""

from cardcore.loading.shipped_bots import obey_environment

obey_environment()
