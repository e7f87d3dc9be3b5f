"""The learned detector at scan time. It needs numpy alone; `skillhub.learn` fits it."""
