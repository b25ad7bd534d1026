name: mine
extends: referense
