"""The genus by search: from values alone while play stays tame, and else from misère canonical forms."""
