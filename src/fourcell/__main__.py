import sys

from fourcell.cli.main import main

sys.exit(main())
