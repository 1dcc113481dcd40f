import sys

from emphasis_app.cli.main import main

sys.exit(main())
