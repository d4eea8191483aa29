"""Impurity, decision trees and forests."""
