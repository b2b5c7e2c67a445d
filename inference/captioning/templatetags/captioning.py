from django import template

from inference.captioning.panels import incident_panel, recording_panel

register = template.Library()
register.inclusion_tag("captioning/panel.html")(recording_panel)
register.inclusion_tag("captioning/panel.html")(incident_panel)
