"""What goes to and from a class: class lists, answer forms, submissions and gradebooks."""
