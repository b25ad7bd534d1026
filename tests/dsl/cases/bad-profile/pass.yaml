name: mine
extends: reference
