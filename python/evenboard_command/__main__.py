import sys

from evenboard_command import main

sys.exit(main())
