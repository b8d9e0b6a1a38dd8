-- A pause, and not a human's typing, made the draft's last hold.
ALTER TABLE drafts ADD by_pause boolean NOT NULL DEFAULT false;
